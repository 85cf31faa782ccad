/* SPDX-License-Identifier: GPL-2.0-only */
/* Names the files of a series FILE.TIMESTAMP, as perf does, and limits how many are kept. */
#ifndef UTIL_SINK_SERIES_NAMES_H
#define UTIL_SINK_SERIES_NAMES_H

#include "util/base/vec.h"

/* A zeroed struct is ready for use. */
struct series_names {
	u64 last;	  /* the time in the last name, in hundredths of a second */
	VEC(char *) kept; /* paths, oldest first; filled only if there is a limit */
};

/* Returns an unused name made of @base and a timestamp, or NULL. The caller frees it. */
char *series_names__next(struct series_names *names, const char *base);
/* Takes ownership of @path, a finished file. Unless @max is 0, deletes all but the newest @max. */
void series_names__keep(struct series_names *names, char *path, u32 max);
void series_names__exit(struct series_names *names);

#endif
