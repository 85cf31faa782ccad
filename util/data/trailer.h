/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writes what follows a file's records: the feature index, and the sections known only at the end.
 */
#ifndef UTIL_DATA_TRAILER_H
#define UTIL_DATA_TRAILER_H

#include "util/data/feature-write.h"

/* A file whose header still has a data size of 0 and no feature bits. */
struct unfinished_file {
	struct perf_file_header header;
	struct perf_file_section early[HEADER_LAST_FEATURE]; /* the sections before the records */
};

/*
 * Finishes the file @fd, whose records end at @end. The @late sections override early ones.
 * Returns the file's size or a negative errno. If the process is killed meanwhile, the file stays
 * unfinished and readable, and this can be called again.
 */
s64 trailer__write(int fd, const struct unfinished_file *file, u64 end,
		   const struct feature_sections *late);
/*
 * Returns whether trailer__write() began to write at @offset of @fd, an unfinished file whose
 * sections before the records are @early. The records then end there.
 */
bool trailer__starts_at(int fd, const struct perf_file_section early[HEADER_LAST_FEATURE],
			u64 offset);

#endif
