/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel applies a filter, a modifier and a rate only to the samples that it takes itself. For
 * those that a gate sends, this does.
 */
#ifndef UTIL_EVENT_SELECTION_H
#define UTIL_EVENT_SELECTION_H

#include "util/event/record-filter.h"
#include "util/spec/event-spec.h"
#include "util/spec/sampling.h"

/* All zeroes keeps everything. */
struct selection {
	struct record_filter *filter;
	bool exclude_user, exclude_kernel;
	u32 weight_offset; /* of a u64 field that says how much a hit counts, or 0 */
	u64 period;	   /* or 0 */
	u64 interval;	   /* the least time between two samples of a CPU, or 0 */
	VEC(struct cpu_selection) cpus;
};

struct cpu_selection {
	u64 pending; /* what has been counted since the last sample */
	u64 time;    /* of that */
};

/* Whether it has to see each hit, so that a gate cannot count or thin them by itself. */
bool selection__needs_hits(const struct selection *selection);
/* How much a hit counts, which is 0 if it is left out. */
u64 selection__weigh(const struct selection *selection, const struct filtered_record *record,
		     bool in_user_space);
/* Adds a hit of that @weight. Returns the period of the sample that it makes, or 0 for none. */
u64 selection__sample(struct selection *selection, u32 cpu, u64 time, u64 weight);
void selection__exit(struct selection *selection);

#endif
