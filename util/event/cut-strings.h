/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Mends and counts the samples of a probe whose :string fields are not whole. The kernel gives a
 * uprobe's string no room from 4096 bytes up, all the fields of one hit have one page, and a long
 * string takes the room of those after it. No fetch that tracefs offers can keep just the start.
 *
 * So on such a hit the gate sends a copy of the strings, just before the kernel takes the sample.
 * A sample's copy is the last that its thread sent for its event. The gate cannot send the whole
 * sample, since only the kernel's fetch can read a short string that is not in memory yet.
 */
#ifndef UTIL_EVENT_CUT_STRINGS_H
#define UTIL_EVENT_CUT_STRINGS_H

#include "util/event/evlist.h"

/* The copies that wait for their samples. All zeroes is an empty one. */
struct cut_strings {
	VEC(struct held_copy *) copies;
	bool unsorted;
	bool incomplete; /* a copy was dropped for lack of memory */
	struct buf mended;
};

bool cut_strings__can_mend(const struct probe_trace_event *tev);
/* Tells the gate of such a @tev what to copy. */
void cut_strings__describe(const struct probe_trace_event *tev, struct gate_settings *settings);
/* Leads what the gates of @evlist copy on @cpu to the ring of @ring_fd. */
int cut_strings__connect(const struct evlist *evlist, int cpu, int ring_fd, struct error *err);

/* Takes a record of such a ring. */
void cut_strings__add(struct cut_strings *strings, const struct perf_event_header *record);
/* Whether a string may be cut in @record, a sample of @evsel, whose tev has strings. */
bool cut_strings__found(const struct evsel *evsel, const struct perf_event_header *record);
/* Returns such a @record or a better one, which lasts until the next call. */
const struct perf_event_header *cut_strings__mend(struct cut_strings *strings,
						  const struct evsel *evsel,
						  const struct perf_event_header *record,
						  bool *whole);
/* Forgets the copies whose samples have come, or never will. */
void cut_strings__end_round(struct cut_strings *strings);
void cut_strings__exit(struct cut_strings *strings);

void cut_strings__warn(const struct evlist *evlist);

#endif
