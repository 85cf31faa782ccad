/* SPDX-License-Identifier: GPL-2.0-only */
/* What follows a file's records and makes it whole: the index, and the features known last. */
#ifndef UTIL_DATA_TRAILER_H
#define UTIL_DATA_TRAILER_H

#include "util/data/feature-write.h"

/* A file whose header still has no data and no features. */
struct unfinished_file {
	struct perf_file_header header;
	struct perf_file_section early[HEADER_LAST_FEATURE]; /* the features ahead of the records */
};

/*
 * Finishes the file @fd, whose records end at @end. The @late sections override early ones.
 * Returns the file's size or a negative errno.
 */
s64 trailer__write(int fd, const struct unfinished_file *file, u64 end,
		   const struct feature_sections *late);

#endif
