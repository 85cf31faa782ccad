/* SPDX-License-Identifier: GPL-2.0-only */
/* Moves records from the rings to the file, if there is one, and counts them on the way. */
#ifndef UTIL_RECORD_DRAIN_H
#define UTIL_RECORD_DRAIN_H

#include "util/record/kernel-maps.h"
#include "util/record/session.h"

/* The latest sample of one evsel on one CPU. */
struct latest_sample {
	struct event_fd *event;
	u32 tid;
};

struct drain {
	struct session *session;
	struct evlist *evlist;
	struct rings *rings;
	struct emitter *emitter; /* NULL without a file, and then so is @kernel */
	const struct kernel_maps *kernel;
	bool identified;		/* samples start with their event's ID */
	struct event_fd *recent;	/* that of the last sample */
	struct latest_sample *latest;	/* by CPU and evsel, if events may overlap */
	pids_t *forked;			/* if not NULL, collects the tids in FORK records */
	struct output_scratch *scratch; /* if there are outputs */
	u64 first_time, last_time;
};

int drain__init(struct drain *drain, struct session *session, struct emitter *emitter,
		const struct kernel_maps *kernel);
/* Empties each ring once. Samples for which the file has no room count as lost. */
void drain__round(struct drain *drain);
void drain__exit(struct drain *drain);

/*
 * For drain-outputs.c: notes what a kept sample, with @fields after its
 * header, needs in the file.
 */
void drain__note_sample(struct drain *drain, const struct evsel *evsel, const u64 *fields);

/* The record at @offset if all of it lies within @len, or NULL. */
static inline const struct perf_event_header *whole_record(const char *piece, size_t offset,
							   size_t len)
{
	const struct perf_event_header *record = (const void *)(piece + offset);

	return offset < len && record->size <= len - offset ? record : NULL;
}

#endif
