/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A return uprobe puts its trampoline in the place of the return address, and only the kernel keeps
 * the real one. So evlist.calls samples the entry of each such function, just before that happens.
 * This is what one thread's samples of it have told.
 */
#ifndef UTIL_STACKS_PROBED_CALLS_H
#define UTIL_STACKS_PROBED_CALLS_H

#include "util/base/vec.h"

struct probed_call {
	u64 time;
	u64 cfa; /* the stack pointer before the call */
	u64 return_address;
	u32 outer; /* 1 more than the index of the call around it, or 0 */
	u32 new_index;
};

/*
 * Returns are not sampled. A call counts as under way until a later one takes its place on the
 * stack, and the trampoline's address in a sample's stack tells which of them really are.
 */
struct probed_calls {
	VEC(struct probed_call) log; /* in order of time */
	size_t nr_kept;		     /* when it was last thinned */
};

/* Nobody will ask for a time before @horizon. Both give 0 or -ENOMEM. */
int probed_calls__add(struct probed_calls *calls, struct probed_call call, u64 horizon);
/* Gives a new process the calls that its parent is in. */
int probed_calls__inherit(struct probed_calls *calls, const struct probed_calls *parent);
void probed_calls__exit(struct probed_calls *calls);

/* Both return NULL if there is none. */
const struct probed_call *probed_calls__innermost(const struct probed_calls *calls, u64 time);

static inline const struct probed_call *probed_calls__outer(const struct probed_calls *calls,
							    const struct probed_call *call)
{
	return call->outer ? &calls->log.items[call->outer - 1] : NULL;
}

#endif
