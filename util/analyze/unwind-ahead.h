/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Unwinds the stack copies of the next batches on the feed's thread, while the caller works on the
 * current one. It shares nothing with the caller: it follows the mappings in a machine of its own.
 * It gives up on any stack that needs more than the .eh_frame of files that are at hand, and leaves
 * that stack to the caller.
 */
#ifndef UTIL_ANALYZE_UNWIND_AHEAD_H
#define UTIL_ANALYZE_UNWIND_AHEAD_H

#include "util/analyze/stacks.h"
#include "util/data/feed.h"

struct unwind_ahead;

/*
 * Sets *@ahead to a new unwinder that works for @stacks on the batches of @feed, or to NULL if that
 * would not help. Call it before the first record is read. Returns 0 or -ENOMEM.
 */
int unwind_ahead__new(struct unwind_ahead **ahead, struct feed *feed, const struct stacks *stacks);
/*
 * Returns the result for the sample @record, or NULL if there is none. Call it for each sample of
 * @batch, in order. The result lasts as long as @record.
 */
const struct unwound_stack *unwind_ahead__take(struct unwind_ahead *ahead, struct batch *batch,
					       const union perf_event *record);
/* The feed must have been stopped. */
void unwind_ahead__delete(struct unwind_ahead *ahead);

#endif
