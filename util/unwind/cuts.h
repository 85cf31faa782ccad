/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Why a stack does not reach its outermost frame. A recorded callchain that is cut ends in
 * PERF_CONTEXT_KERNEL and an address that gives the cause. No code can be there, and a KSYMBOL
 * record names it for other readers.
 */
#ifndef UTIL_UNWIND_CUTS_H
#define UTIL_UNWIND_CUTS_H

#include "util/base/types.h"

#include <linux/perf_event.h>

/* Recordings hold these numbers. */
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
#define CUT_ADDRESS    0xfe00000000000c00ULL /* plus the cause */
#define CUT_RANGE_SIZE 0x100

static inline enum stack_cut stack_cut__at(u64 ip)
{
	return ip - CUT_ADDRESS < NR_CUTS ? ip - CUT_ADDRESS : CUT_NONE;
}

/* How many of the @nr entries of a callchain are frames, and not marks of a context. */
size_t callchain__depth(const u64 *ips, size_t nr);
/* Where its user part starts, with the mark; or @nr. */
size_t callchain__find_user(const u64 *ips, size_t nr);

/* Whether its user part has only one or two frames. */
static inline bool callchain__is_shallow(const u64 *ips, size_t nr)
{
	return (nr >= 2 && ips[nr - 2] == PERF_CONTEXT_USER) ||
	       (nr >= 3 && ips[nr - 3] == PERF_CONTEXT_USER);
}

struct cut_counts {
	u64 of[NR_CUTS]; /* stacks, with the whole ones first */
	/* One such stack by frame pointers may be whole. A majority means that there are none. */
	u64 shallow;
};

/* Says what share each cause has cut, and what helps. */
void cut_counts__print(const struct cut_counts *counts);

#endif
