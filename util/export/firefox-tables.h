/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the tables of a Firefox profile that all threads share. */
#ifndef UTIL_EXPORT_FIREFOX_TABLES_H
#define UTIL_EXPORT_FIREFOX_TABLES_H

#include "util/base/text-stream.h"
#include "util/export/playback.h"

enum firefox_category {
	CATEGORY_OTHER,
	CATEGORY_USER,
	CATEGORY_KERNEL,
	CATEGORY_EVENT,
	CATEGORY_OFF_CPU,
};

/* The member names that the profiler reserves in a marker's data. NULL-terminated. */
extern const char *const firefox_marker_members[];

/* Returns the index of @callee in stringArray, where the callees follow the event names. */
static inline u32 firefox__string_of_callee(const struct playback *playback,
					    const struct callee *callee)
{
	return playback->analysis->reader->events.list.nr + callee->index;
}

/* Writes the members "meta", "libs" and "shared" to @stream, each followed by a comma. */
int firefox__add_tables(const struct playback *playback, struct text_stream *stream,
			struct error *err);

#endif
