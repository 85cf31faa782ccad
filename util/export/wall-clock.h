/* SPDX-License-Identifier: GPL-2.0-only */
/* Converts a recording's timestamps to wall-clock time. */
#ifndef UTIL_EXPORT_WALL_CLOCK_H
#define UTIL_EXPORT_WALL_CLOCK_H

#include <time.h>

#include "util/data/reader.h"

/*
 * Returns the offset that turns a sample's time into nanoseconds since 1970. Without
 * HEADER_CLOCK_DATA, this assumes that the last sample, at @last, was taken at the file's mtime.
 */
static inline u64 reader__wall_clock_offset(const struct reader *reader, u64 last)
{
	struct cursor cur = reader__feature(reader, HEADER_CLOCK_DATA);
	u64 wall;

	cursor__u64(&cur); /* skip the version and the clock ID */
	wall = cursor__u64(&cur);
	return wall ? wall - cursor__u64(&cur) :
		      (reader->modified ?: time(NULL)) * NSEC_PER_SEC - last;
}

#endif
