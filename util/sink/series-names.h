/* SPDX-License-Identifier: GPL-2.0-only */
/* The names of a series' files, FILE.TIMESTAMP as in perf, and the bound on how many are kept. */
#ifndef UTIL_SINK_SERIES_NAMES_H
#define UTIL_SINK_SERIES_NAMES_H

#include "util/base/vec.h"

/* All zeroes is a new one. */
struct series_names {
	u64 last;	  /* the time in the last name, in hundredths of a second */
	VEC(char *) kept; /* the oldest first; only where there is a bound */
};

/* Returns a name that no file has, for the caller to free, or NULL. */
char *series_names__next(struct series_names *names, const char *base);
/* Takes over @path, of a finished file. Unless @max is 0, deletes all but the last @max of them. */
void series_names__keep(struct series_names *names, char *path, u32 max);
void series_names__exit(struct series_names *names);

#endif
