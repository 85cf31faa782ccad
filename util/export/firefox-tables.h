/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of a Firefox profile that its threads share. */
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

/* The profiler gives these members of a marker's data a meaning of its own. */
extern const char *const firefox_marker_members[];

/* The strings start with the names of the events, and go on with those of the callees. */
static inline u32 firefox__string_of_callee(const struct playback *playback,
					    const struct callee *callee)
{
	return playback->analysis->reader->events.list.nr + callee->index;
}

/* Adds the members "meta", "libs" and "shared", each with its comma. */
int firefox__add_tables(const struct playback *playback, struct text_stream *stream,
			struct error *err);

#endif
