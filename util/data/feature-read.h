/* SPDX-License-Identifier: GPL-2.0-only */
/* The feature sections of a recording that is being read. */
#ifndef UTIL_DATA_FEATURE_READ_H
#define UTIL_DATA_FEATURE_READ_H

#include "util/data/cursor.h"
#include "util/data/reader.h"

/*
 * Loads the sections named in @bitmap, whose index is at @index_offset. It
 * moves the file's offset.
 */
int reader__load_features(struct reader *reader, const u64 bitmap[4], u64 index_offset,
			  struct error *err);
/* Gives the events their names, groups and formats, from whatever sections have been loaded. */
int reader__apply_features(struct reader *reader, struct error *err);

static inline struct cursor reader__feature(const struct reader *reader, enum perf_feature feature)
{
	return cursor__new(reader->features[feature].data, reader->features[feature].len);
}

/* For a section that is one string. Gives "" if there is none. */
static inline const char *reader__feature_string(const struct reader *reader,
						 enum perf_feature feature)
{
	struct cursor cur = reader__feature(reader, feature);

	return cursor__string(&cur);
}

#endif
