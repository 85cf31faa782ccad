// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "util/base/clock.h"
#include "util/base/log.h"

void progress__start(struct progress *progress, u64 total)
{
	*progress = (struct progress){
		.enabled = isatty(STDERR_FILENO) && log__enabled(LOG_NORMAL),
		.verb = "Reading",
		.total = total,
		.next_time = clock__now(CLOCK_MONOTONIC) + NSEC_PER_SEC,
	};
}

/* Leaves the cursor at the start of the line, so that a warning overwrites the progress. */
void progress__show(struct progress *progress, u64 done)
{
	progress->next_check = done + 64 * KiB;
	if (clock__now(CLOCK_MONOTONIC) < progress->next_time)
		return;
	progress->next_time = clock__now(CLOCK_MONOTONIC) + 200 * NSEC_PER_MSEC;
	progress->shown = true;
	if (progress->total)
		fprintf(stderr, "%s: %.0f%%\r", progress->verb, 100.0 * done / progress->total);
	else
		fprintf(stderr, "%s: %llu MiB\r", progress->verb, done / MiB);
}

void progress__end(struct progress *progress)
{
	if (progress->shown)
		fputs("\033[K", stderr);
	*progress = (struct progress){};
}
