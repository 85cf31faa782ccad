/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The reasons why a stack is cut, that is, does not reach its outermost frame. A recorded callchain
 * that is cut ends in PERF_CONTEXT_KERNEL and a fake address that encodes the cause. No code can be
 * at that address, and a PERF_RECORD_KSYMBOL names it for other readers.
 */
#ifndef UTIL_UNWIND_CUTS_H
#define UTIL_UNWIND_CUTS_H

#include "util/base/types.h"

#include <linux/perf_event.h>

/* These values are stored in recordings, so they must not change. */
enum stack_cut {
	CUT_NONE,
	CUT_COPY_SIZE,
	CUT_NOT_IN_MEMORY,
	CUT_NO_CFI,
	CUT_RETURN_PROBE,
	CUT_KERNEL_DEPTH,
	CUT_UNWIND_DEPTH,
	CUT_32_BIT,
	CUT_LBR_DEPTH,
	NR_CUTS
};

#define CUT_NAME       "[truncated]"
#define CUT_ADDRESS    0xfe00000000000c00ULL /* plus an enum stack_cut */
#define CUT_RANGE_SIZE 0x100

static inline enum stack_cut stack_cut__at(u64 ip)
{
	return ip - CUT_ADDRESS < NR_CUTS ? ip - CUT_ADDRESS : CUT_NONE;
}

/* Returns how many of the @nr entries of @ips are frames, as opposed to PERF_CONTEXT_* markers. */
size_t callchain__depth(const u64 *ips, size_t nr);
/* Returns the index of PERF_CONTEXT_USER in @ips, or @nr if there is none. */
size_t callchain__find_user(const u64 *ips, size_t nr);

/* Returns whether the callchain @ips has only one or two user frames. */
static inline bool callchain__is_shallow(const u64 *ips, size_t nr)
{
	return (nr >= 2 && ips[nr - 2] == PERF_CONTEXT_USER) ||
	       (nr >= 3 && ips[nr - 3] == PERF_CONTEXT_USER);
}

struct cut_counts {
	u64 of[NR_CUTS]; /* stacks by cause; CUT_NONE counts the complete ones */
	/*
	 * Frame-pointer stacks with only one or two user frames. Any one of them may be complete,
	 * but a majority means that the code has no frame pointers.
	 */
	u64 shallow;
};

/* Prints the share of stacks that each cause has cut, with a hint on how to avoid it. */
void cut_counts__print(const struct cut_counts *counts);

#endif
