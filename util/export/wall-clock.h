/* SPDX-License-Identifier: GPL-2.0-only */
/* When a recording was made. */
#ifndef UTIL_EXPORT_WALL_CLOCK_H
#define UTIL_EXPORT_WALL_CLOCK_H

#include <time.h>

#include "util/data/reader.h"

/*
 * What turns a sample's time into nanoseconds since 1970. Unless the recording names its clock, the
 * sample at @last is taken to be as old as the file.
 */
static inline u64 reader__wall_clock_offset(const struct reader *reader, u64 last)
{
	struct cursor cur = reader__feature(reader, HEADER_CLOCK_DATA);
	u64 wall;

	cursor__u64(&cur); /* the version and the clock */
	wall = cursor__u64(&cur);
	return wall ? wall - cursor__u64(&cur) :
		      (reader->modified ?: time(NULL)) * NSEC_PER_SEC - last;
}

#endif
