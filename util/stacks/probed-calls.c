// SPDX-License-Identifier: GPL-2.0-only
#include "util/stacks/probed-calls.h"

#include <string.h>

#define THINNING_STEP 64

static size_t count_until(const struct probed_calls *calls, u64 time)
{
	size_t low = 0, high = calls->log.nr;

	while (low < high) {
		size_t mid = low + (high - low) / 2;

		if (calls->log.items[mid].time <= time)
			low = mid + 1;
		else
			high = mid;
	}
	return low;
}

const struct probed_call *probed_calls__innermost(const struct probed_calls *calls, u64 time)
{
	size_t nr = count_until(calls, time);

	return nr ? &calls->log.items[nr - 1] : NULL;
}

/* Drops the calls up to @horizon, except those that were still in progress then. */
static void thin(struct probed_calls *calls, u64 horizon)
{
	const size_t nr_old = count_until(calls, horizon);
	struct probed_call *log = calls->log.items;
	size_t kept = 0;

	for (size_t i = 0; i < calls->log.nr; i++)
		log[i].new_index = i >= nr_old;
	for (size_t at = nr_old; at; at = log[at - 1].outer)
		log[at - 1].new_index = 1;
	vec__for_each(call, &calls->log) {
		if (!call->new_index)
			continue;
		call->new_index = ++kept;
		call->outer = call->outer ? log[call->outer - 1].new_index : 0;
	}
	vec__for_each(call, &calls->log) {
		if (call->new_index)
			log[call->new_index - 1] = *call;
	}
	calls->log.nr = calls->nr_kept = kept;
}

int probed_calls__add(struct probed_calls *calls, struct probed_call call, u64 horizon)
{
	if (calls->log.nr >= 2 * calls->nr_kept + THINNING_STEP)
		thin(calls, horizon);
	call.outer = calls->log.nr;
	while (call.outer && calls->log.items[call.outer - 1].cfa <= call.cfa)
		call.outer = calls->log.items[call.outer - 1].outer;
	return vec__append(&calls->log, call);
}

int probed_calls__inherit(struct probed_calls *calls, const struct probed_calls *parent)
{
	calls->log.nr = calls->nr_kept = 0;
	if (!parent->log.nr)
		return 0;
	if (vec__reserve(&calls->log, parent->log.nr))
		return -ENOMEM;
	calls->log.nr = parent->log.nr;
	memcpy(calls->log.items, parent->log.items, parent->log.nr * sizeof(*calls->log.items));
	thin(calls, UINT64_MAX);
	return 0;
}

void probed_calls__exit(struct probed_calls *calls)
{
	vec__exit(&calls->log);
}
