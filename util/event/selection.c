// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/selection.h"

#include <string.h>

bool selection__needs_hits(const struct selection *selection)
{
	return selection->filter || selection->exclude_user || selection->exclude_kernel ||
	       selection->weight_offset;
}

u64 selection__weigh(const struct selection *selection, const struct filtered_record *record,
		     bool in_user_space)
{
	u64 weight = 1;

	if ((in_user_space ? selection->exclude_user : selection->exclude_kernel) ||
	    (selection->filter && !record_filter__match(selection->filter, record)))
		return 0;
	if (selection->weight_offset && selection->weight_offset + sizeof(weight) <= record->size)
		memcpy(&weight, record->data + selection->weight_offset, sizeof(weight));
	return weight;
}

u64 selection__sample(struct selection *selection, u32 cpu, u64 time, u64 weight)
{
	struct cpu_selection *state;
	u64 period;

	if (!weight || (!selection->period && !selection->interval))
		return weight;
	while (selection->cpus.nr <= cpu) {
		if (!vec__push(&selection->cpus))
			return weight;
	}
	state = &selection->cpus.items[cpu];
	state->pending += weight;
	if (selection->period)
		period = state->pending - state->pending % selection->period;
	else
		period = time - state->time >= selection->interval ? state->pending : 0;
	state->pending -= period;
	if (period)
		state->time = time;
	return period;
}

void selection__exit(struct selection *selection)
{
	record_filter__delete(selection->filter);
	vec__exit(&selection->cpus);
}
