// SPDX-License-Identifier: GPL-2.0-only
#include "util/sink/series-names.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/clock.h"
#include "util/base/log.h"
#include "util/base/text.h"

#define TICKS_PER_SEC 100

char *series_names__next(struct series_names *names, const char *base)
{
	const u64 now = clock__now(CLOCK_REALTIME) / (NSEC_PER_SEC / TICKS_PER_SEC);
	char *path = NULL, stamp[32];
	struct stat st;

	/* Files can come faster than the ticks, and local time repeats an hour when DST ends. */
	do {
		struct tm local = {};

		names->last = max(names->last + 1, now);
		localtime_r(&(time_t){ names->last / TICKS_PER_SEC }, &local);
		strftime(stamp, sizeof(stamp), "%Y%m%d%H%M%S", &local);
		free(path);
		path = text__printf("%s.%s%02d", base, stamp, (int)(names->last % TICKS_PER_SEC));
	} while (path && !lstat(path, &st));
	return path;
}

void series_names__keep(struct series_names *names, char *path, u32 max)
{
	char *oldest;

	if (!max || vec__append(&names->kept, path))
		free(path);
	if (names->kept.nr <= max)
		return;
	oldest = names->kept.items[0];
	memmove(names->kept.items, names->kept.items + 1, --names->kept.nr * sizeof(oldest));
	/* The --on-file program may have moved the file. */
	if (unlink(oldest) && errno != ENOENT)
		pr_warning("cannot remove %s: %s", oldest, strerror(errno));
	free(oldest);
}

void series_names__exit(struct series_names *names)
{
	vec__for_each(path, &names->kept)
		free(*path);
	vec__exit(&names->kept);
}
