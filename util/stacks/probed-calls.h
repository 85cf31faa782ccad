/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A uretprobe replaces the return address on the stack with its trampoline, and only the kernel
 * keeps the real address. The hidden event evlist.calls therefore samples the entry of each such
 * function, just before the replacement. This module logs those calls for one thread.
 */
#ifndef UTIL_STACKS_PROBED_CALLS_H
#define UTIL_STACKS_PROBED_CALLS_H

#include "util/base/vec.h"

struct probed_call {
	u64 time;
	u64 cfa; /* the stack pointer before the call */
	u64 return_address;
	u32 outer; /* the index of the enclosing call plus 1, or 0 */
	u32 new_index;
};

/*
 * Returns are not sampled. A call is assumed to be in progress until a later call takes its place
 * on the stack. The trampoline's address in a sample's stack shows which calls really are.
 */
struct probed_calls {
	VEC(struct probed_call) log; /* in time order */
	size_t nr_kept;		     /* the log's length when it was last thinned */
};

/* Logs @call. The caller will never ask about a time before @horizon. Returns 0 or -ENOMEM. */
int probed_calls__add(struct probed_calls *calls, struct probed_call call, u64 horizon);
/* Gives a new process the calls that are in progress in its @parent. Returns 0 or -ENOMEM. */
int probed_calls__inherit(struct probed_calls *calls, const struct probed_calls *parent);
void probed_calls__exit(struct probed_calls *calls);

/* These return the innermost call at @time, and the call that encloses @call, or NULL if none. */
const struct probed_call *probed_calls__innermost(const struct probed_calls *calls, u64 time);

static inline const struct probed_call *probed_calls__outer(const struct probed_calls *calls,
							    const struct probed_call *call)
{
	return call->outer ? &calls->log.items[call->outer - 1] : NULL;
}

#endif
