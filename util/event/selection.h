/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Applies the filter, the u and k modifiers and the sampling rate to the samples that a gate sends.
 * The kernel applies them only to the samples that it takes itself.
 */
#ifndef UTIL_EVENT_SELECTION_H
#define UTIL_EVENT_SELECTION_H

#include "util/event/record-filter.h"
#include "util/spec/event-spec.h"
#include "util/spec/sampling.h"

/* A zeroed struct keeps every hit. */
struct selection {
	struct record_filter *filter;
	bool exclude_user, exclude_kernel;
	u32 weight_offset; /* offset of a u64 field that holds the hit's weight, or 0 */
	u64 period;	   /* sample period, or 0 */
	u64 interval;	   /* minimum ns between two samples on a CPU, or 0 */
	VEC(struct cpu_selection) cpus;
};

struct cpu_selection {
	u64 pending; /* weight accumulated since the last sample */
	u64 time;    /* time of the last sample */
};

/* Returns whether @selection must see every hit, so the gate cannot count or skip hits itself. */
bool selection__needs_hits(const struct selection *selection);
/* Returns the weight of the hit @record, or 0 if the filter or a modifier rejects it. */
u64 selection__weigh(const struct selection *selection, const struct filtered_record *record,
		     bool in_user_space);
/* Accounts a hit of @weight. Returns the period of the resulting sample, or 0 for no sample. */
u64 selection__sample(struct selection *selection, u32 cpu, u64 time, u64 weight);
void selection__exit(struct selection *selection);

#endif
