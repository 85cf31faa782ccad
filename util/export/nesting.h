/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A slow call's sample gets its time a moment after its duration is measured, so the call seems to
 * start that much late. It may then straddle a slice that is really inside it or before it, and a
 * viewer would drop one of the two.
 */
#ifndef UTIL_EXPORT_NESTING_H
#define UTIL_EXPORT_NESTING_H

#include "util/base/types.h"

/* In nanoseconds. A larger overlap is taken to be real. */
#define NESTING_SLACK  100000
#define NESTING_SLICES 32

struct slice {
	u64 start, end;
};

/* A thread's latest slices that are inside no other so far. All zeroes has none. */
struct nesting {
	struct slice slices[NESTING_SLICES];
	size_t nr;
};

/* Takes a thread's slices in the order of their ends. Returns @slice, moved if it must be. */
struct slice nesting__add(struct nesting *nesting, struct slice slice);

#endif
