/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Compares two recordings. Events and rows are matched by name, not by address, so the recordings
 * may be of different builds.
 */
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
	double delta; /* the change in the row's share, in percentage points */
};

struct diff_event {
	const char *name; /* as in the first recording that has the event */
	enum unit unit;
	u64 totals[NR_DIFF_SIDES];
	bool recorded[NR_DIFF_SIDES];
	const char *titles[MAX_SORT_KEYS];
	int nr_keys;
	struct hash_map rows; /* struct diff_row */
};

/* Set @sort and @draws, and leave the rest zero. */
struct diff {
	const char *sort;
	bool draws; /* build @flames instead of rows */

	struct hash_map events; /* struct diff_event */
	struct hash_map strings;
	struct flames flames;
};

/* Reads the remaining samples of @analysis as @side. Add DIFF_BEFORE first. */
int diff__add(struct diff *diff, enum diff_side side, struct analysis *analysis, struct error *err);
/*
 * Call it after adding both sides. Warns of each event that only one recording has, and fails if
 * they have no event in common.
 */
int diff__finish(struct diff *diff, const char *const paths[NR_DIFF_SIDES], struct error *err);
/* Prints a table for each common event. Omits rows that are below @percent_limit on both sides. */
int diff__print(struct diff *diff, double percent_limit, bool quiet, struct text_stream *out,
		struct error *err);
void diff__exit(struct diff *diff);

static inline bool diff_event__is_common(const struct diff_event *event)
{
	return event->recorded[DIFF_BEFORE] && event->recorded[DIFF_AFTER];
}

#endif
