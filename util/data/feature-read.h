/* SPDX-License-Identifier: GPL-2.0-only */
/* The feature sections of a recording that is being read. */
#ifndef UTIL_DATA_FEATURE_READ_H
#define UTIL_DATA_FEATURE_READ_H

#include "util/data/cursor.h"
#include "util/data/events.h"
#include "util/data/input.h"

/* A zeroed struct is an empty set. */
struct read_features {
	struct buf of[HEADER_LAST_FEATURE]; /* contents; a file's unused sections are not loaded */
	struct perf_file_section places[HEADER_LAST_FEATURE];
	u64 bits; /* a bit for each feature in the file, up to bit 63 */
};

/* Loads the sections named in @bits, whose index is at @index_offset. Moves the file position. */
int read_features__load(struct read_features *features, struct data_input *input, u64 bits,
			u64 index_offset, struct error *err);
/* Sets the names, groups and tracepoint formats of @events from the loaded sections. */
int read_features__apply(const struct read_features *features, struct data_input *input,
			 struct data_events *events, struct error *err);
void read_features__exit(struct read_features *features);

static inline bool read_features__has(const struct read_features *features,
				      enum perf_feature feature)
{
	return features->bits & (1ULL << feature);
}

static inline struct cursor read_features__cursor(const struct read_features *features,
						  enum perf_feature feature)
{
	return cursor__new(features->of[feature].data, features->of[feature].len);
}

#endif
