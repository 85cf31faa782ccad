/* SPDX-License-Identifier: GPL-2.0-only */
/* Two recordings side by side. All is matched by name, so that they may be of different builds. */
#ifndef UTIL_COMPARE_DIFF_H
#define UTIL_COMPARE_DIFF_H

#include "util/print/flames.h"

enum diff_side {
	DIFF_BEFORE,
	DIFF_AFTER,
	NR_DIFF_SIDES
};

struct diff_row {
	const char *cells[MAX_SORT_KEYS];
	u64 weights[NR_DIFF_SIDES];
	bool seen[NR_DIFF_SIDES];
	double delta; /* of its share, in percent */
};

struct diff_event {
	const char *name; /* in the first recording that has it */
	enum unit unit;
	u64 totals[NR_DIFF_SIDES];
	bool recorded[NR_DIFF_SIDES];
	const char *titles[MAX_SORT_KEYS];
	int nr_keys;
	struct hash_map rows; /* struct diff_row */
};

/* All zeroes but for the first two is an empty one. */
struct diff {
	const char *sort;
	bool draws; /* @flames is wanted, and not rows */

	struct hash_map events; /* struct diff_event */
	struct hash_map strings;
	struct flames flames;
};

/* Reads the rest of @analysis. The side before comes first. */
int diff__add(struct diff *diff, enum diff_side side, struct analysis *analysis, struct error *err);
/* After both. Warns of each event that only one has, and fails if they have none in common. */
int diff__finish(struct diff *diff, const char *const paths[NR_DIFF_SIDES], struct error *err);
/* Leaves out the rows that are below @percent_limit on both sides. */
int diff__print(struct diff *diff, double percent_limit, bool quiet, struct text_stream *out,
		struct error *err);
void diff__exit(struct diff *diff);

static inline bool diff_event__is_common(const struct diff_event *event)
{
	return event->recorded[DIFF_BEFORE] && event->recorded[DIFF_AFTER];
}

#endif
