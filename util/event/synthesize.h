/* SPDX-License-Identifier: GPL-2.0-only */
/* Synthesizes perf records: those that perf-bpf writes itself, rather than the kernel. */
#ifndef UTIL_EVENT_SYNTHESIZE_H
#define UTIL_EVENT_SYNTHESIZE_H

#include "util/data/format.h"
#include "util/sym/build-id.h"

/* Receives a synthesized @record, which is valid only during the call. */
typedef void (*record_fn)(void *arg, const struct perf_event_header *record);

struct synthesizer {
	record_fn deliver;
	void *arg;
	size_t id_size; /* size of the sample_id that ends each record: see sample_id__size() */
};

/* Returns the size of the sample_id fields that end each non-sample record of an event. */
size_t sample_id__size(const struct perf_event_attr *attr);

/* PERF_RECORD_COMM, _FORK and _KSYMBOL. Their time is 0, so they sort before all other records. */
void synthesize__comm(const struct synthesizer *to, pid_t pid, pid_t tid, const char *comm);
void synthesize__fork(const struct synthesizer *to, pid_t pid, pid_t tid, pid_t parent);
void synthesize__bpf_symbol(const struct synthesizer *to, u64 start, u32 size, const char *name);
/*
 * Emits a PERF_RECORD_MMAP2 with the fixed fields of @map, the file @name and the optional build ID
 * @id. The record ends with @sample_id, or with zeroes (time 0) if @sample_id is NULL.
 */
void synthesize__mmap(const struct synthesizer *to, const struct perf_record_mmap2 *map,
		      const char *name, const struct build_id *id, const void *sample_id);
/* Emits a PERF_RECORD_LOST for @lost records of the tracker. */
void synthesize__lost_tracking(const struct synthesizer *to, u64 lost);
/* Emits a PERF_RECORD_LOST for the event with @attr and @id, as the kernel does for a full ring. */
void synthesize__lost(const struct synthesizer *to, const struct perf_event_attr *attr, u64 id,
		      u64 lost, u64 time);
/* Emits a PERF_RECORD_LOST_SAMPLES for the event with @attr. @id is any one of its IDs. */
void synthesize__lost_samples(const struct synthesizer *to, const struct perf_event_attr *attr,
			      u64 id, u64 lost);

#endif
