/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the header of a recording, and the sections of a file that the header points at. */
#ifndef UTIL_DATA_HEADER_READ_H
#define UTIL_DATA_HEADER_READ_H

#include "util/data/annex.h"
#include "util/data/feature-read.h"

/* Reads the magic and the size, which files and pipes both start with. */
int header__read_start(struct perf_file_header *header, struct data_input *input,
		       struct error *err);
/*
 * Reads the rest of a file's @header, then its @events, @features and @annexes. Leaves the file
 * position at the first record.
 */
int header__read_file(struct perf_file_header *header, struct data_input *input,
		      struct data_events *events, struct read_features *features,
		      struct annexes *annexes, struct error *err);

#endif
