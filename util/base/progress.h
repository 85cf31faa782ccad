/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A line on stderr that says how far a read has come, if that is a terminal
 * and a second has passed.
 */
#ifndef UTIL_BASE_PROGRESS_H
#define UTIL_BASE_PROGRESS_H

#include "util/base/types.h"

/* All zeroes shows nothing. */
struct progress {
	bool enabled;
	bool shown;
	const char *verb;
	u64 total;
	u64 next_check; /* in bytes */
	u64 next_time;
};

/* @total is in bytes, or 0 if it is not known. */
void progress__start(struct progress *progress, u64 total);
void progress__show(struct progress *progress, u64 done);
/* Takes the line away. */
void progress__end(struct progress *progress);

static inline void progress__update(struct progress *progress, u64 done)
{
	if (progress->enabled && done >= progress->next_check)
		progress__show(progress, done);
}

#endif
