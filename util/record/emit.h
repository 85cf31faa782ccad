/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the records that come from this program and not from a ring, and all maps. */
#ifndef UTIL_RECORD_EMIT_H
#define UTIL_RECORD_EMIT_H

#include "util/data/writer.h"
#include "util/record/binaries.h"
#include "util/record/evsel.h"

struct emitter {
	struct writer *writer;
	struct binaries *binaries;
	size_t id_size; /* of the fields that end each of the tracker's records */
	bool full;	/* a record found no room, so none after it is written */
};

/* The size of the fields that end every record of @evsel but its samples. */
size_t emit__id_size(const struct evsel *evsel);

void emit__record(struct emitter *emitter, const struct perf_event_header *record);

/* These get the time 0, which puts them before everything that was recorded. */
void emit__comm(struct emitter *emitter, pid_t pid, pid_t tid, const char *comm);
void emit__fork(struct emitter *emitter, pid_t pid, pid_t tid, pid_t parent);
void emit__bpf_symbol(struct emitter *emitter, u64 start, u32 size, const char *name);

/*
 * Writes the fixed fields of @map with @name and, if not NULL, @id. @sample_id is the fields to
 * end it with, or NULL for the time 0.
 */
void emit__map(struct emitter *emitter, const struct perf_record_mmap2 *map, const char *name,
	       const struct build_id *id, const void *sample_id);
/* The same for a task's map, with the name and the build ID that its binary is known by. */
void emit__task_map(struct emitter *emitter, const struct perf_record_mmap2 *map,
		    const void *sample_id);

/* Goes into the room that is kept for the trailer. @id is one of the evsel's. */
void emit__lost_samples(struct emitter *emitter, const struct evsel *evsel, u64 id);

#endif
