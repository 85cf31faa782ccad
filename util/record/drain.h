/* SPDX-License-Identifier: GPL-2.0-only */
/* Moves records from the rings to the file, in bulk, and counts them on the way. */
#ifndef UTIL_RECORD_DRAIN_H
#define UTIL_RECORD_DRAIN_H

#include "util/record/kernel-maps.h"
#include "util/record/rings.h"

/* The latest sample of one evsel on one CPU. */
struct latest_sample {
	struct event_fd *event;
	u32 tid;
};

struct drain {
	struct evlist *evlist;
	struct rings *rings;
	struct emitter *emitter;
	const struct kernel_maps *kernel;
	bool identified;	      /* samples start with their event's ID */
	struct event_fd *recent;      /* that of the last sample */
	struct latest_sample *latest; /* by CPU and evsel, if events may overlap */
	pids_t *forked;		      /* if not NULL, collects the tids in FORK records */
	u64 first_time, last_time;
};

int drain__init(struct drain *drain, struct evlist *evlist, struct rings *rings,
		struct emitter *emitter, const struct kernel_maps *kernel);
/* Empties each ring once. Samples for which the file has no room count as lost. */
void drain__round(struct drain *drain);
void drain__exit(struct drain *drain);

#endif
