/* SPDX-License-Identifier: GPL-2.0-only */
/* The header of a recording that is being read, and the parts of a file that it points at. */
#ifndef UTIL_DATA_HEADER_READ_H
#define UTIL_DATA_HEADER_READ_H

#include "util/data/reader.h"

/* Leaves a file ready for its first record. Of a pipe, it reads only the magic and the size. */
int reader__read_header(struct reader *reader, struct error *err);

/* Replaces the contents of @buf. Gives -ERANGE, with @err untouched, if the file is too short. */
int reader__read_section(const struct reader *reader, struct perf_file_section section,
			 struct buf *buf, struct error *err);

#endif
