/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds the records that come from this program and not from the kernel. */
#ifndef UTIL_EVENT_SYNTHESIZE_H
#define UTIL_EVENT_SYNTHESIZE_H

#include "util/data/format.h"
#include "util/sym/build-id.h"

/* Takes a record, which lasts until it returns. */
typedef void (*record_fn)(void *arg, const struct perf_event_header *record);

struct synthesizer {
	record_fn deliver;
	void *arg;
	size_t id_size; /* of the fields that end each record: see sample_id__size() */
};

/* The size of the fields that end every record of an event but its samples. */
size_t sample_id__size(const struct perf_event_attr *attr);

/* These get the time 0, which puts them before everything that was recorded. */
void synthesize__comm(const struct synthesizer *to, pid_t pid, pid_t tid, const char *comm);
void synthesize__fork(const struct synthesizer *to, pid_t pid, pid_t tid, pid_t parent);
void synthesize__bpf_symbol(const struct synthesizer *to, u64 start, u32 size, const char *name);
/*
 * The fixed fields of @map with @name and, if not NULL, @id. @sample_id is the fields to end it
 * with, or NULL for the time 0.
 */
void synthesize__mmap(const struct synthesizer *to, const struct perf_record_mmap2 *map,
		      const char *name, const struct build_id *id, const void *sample_id);
/* How many of the tracker's records were lost. */
void synthesize__lost_tracking(const struct synthesizer *to, u64 lost);
/* As the kernel tells of a full ring, for the event with @attr and @id. */
void synthesize__lost(const struct synthesizer *to, const struct perf_event_attr *attr, u64 id,
		      u64 lost, u64 time);
/* For the event with @attr, one of whose IDs is @id. */
void synthesize__lost_samples(const struct synthesizer *to, const struct perf_event_attr *attr,
			      u64 id, u64 lost);

#endif
