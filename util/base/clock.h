/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UTIL_BASE_CLOCK_H
#define UTIL_BASE_CLOCK_H

#include <time.h>

#include "util/base/types.h"

/* Returns the time of @clock in nanoseconds. */
static inline u64 clock__now(clockid_t clock)
{
	struct timespec time = {};

	clock_gettime(clock, &time);
	return time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
}

#endif
