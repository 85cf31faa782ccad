/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Adjusts a thread's time slices so that they nest. A slow call's sample is timestamped slightly
 * after its duration is measured, so the call seems to start that much late. It may then partly
 * overlap a slice that is really inside it or before it, and a viewer would drop one of the two.
 */
#ifndef UTIL_EXPORT_NESTING_H
#define UTIL_EXPORT_NESTING_H

#include "util/base/types.h"

/* The largest correction, in nanoseconds. A larger overlap is assumed to be real. */
#define NESTING_SLACK  100000
#define NESTING_SLICES 32

struct slice {
	u64 start, end;
};

/* A thread's latest slices that no other slice contains so far. A zeroed struct is empty. */
struct nesting {
	struct slice slices[NESTING_SLICES];
	size_t nr;
};

/* Adds @slice and returns it, adjusted if needed. Slices must be added in order of end time. */
struct slice nesting__add(struct nesting *nesting, struct slice slice);

#endif
