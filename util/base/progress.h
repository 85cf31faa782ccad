/* SPDX-License-Identifier: GPL-2.0-only */
/* A progress line on stderr. It appears after one second, and only if stderr is a terminal. */
#ifndef UTIL_BASE_PROGRESS_H
#define UTIL_BASE_PROGRESS_H

#include "util/base/types.h"

/* A zeroed struct shows nothing. */
struct progress {
	bool enabled;
	bool shown;
	const char *verb;
	u64 total;
	u64 next_check; /* the byte count at which to read the clock again */
	u64 next_time;
};

/* @total is in bytes, or 0 if it is unknown. */
void progress__start(struct progress *progress, u64 total);
void progress__show(struct progress *progress, u64 done);
/* Erases the progress line. */
void progress__end(struct progress *progress);

static inline void progress__update(struct progress *progress, u64 done)
{
	if (progress->enabled && done >= progress->next_check)
		progress__show(progress, done);
}

#endif
