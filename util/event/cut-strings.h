/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Repairs and counts probe samples whose :string fields are incomplete. A uprobe records a string
 * of 4096 bytes or more as empty. All fields of one hit must also fit in one page, so a long string
 * takes the space of the strings after it. tracefs has no fetch type that keeps only the start of a
 * string.
 *
 * On such a hit the gate sends its own copy of the strings, just before the kernel takes the
 * sample. The copy that belongs to a sample is the last one that the same thread sent for the same
 * event. The gate cannot send the whole sample instead, because only the kernel's fetch can read a
 * short string that is not paged in yet.
 */
#ifndef UTIL_EVENT_CUT_STRINGS_H
#define UTIL_EVENT_CUT_STRINGS_H

#include "util/event/evlist.h"

/* The string copies that are waiting for their samples. A zeroed struct is empty. */
struct cut_strings {
	VEC(struct held_copy *) copies;
	bool unsorted;
	bool incomplete; /* a copy was dropped for lack of memory */
	struct buf mended;
};

bool cut_strings__can_mend(const struct probe_trace_event *tev);
/* Sets up @settings so that the gate copies the strings of @tev, which must be repairable. */
void cut_strings__describe(const struct probe_trace_event *tev, struct gate_settings *settings);
/* Directs the string copies that the gates of @evlist send on @cpu to the ring of @ring_fd. */
int cut_strings__connect(const struct evlist *evlist, int cpu, int ring_fd, struct error *err);

/* Stores @record, a string copy from that ring buffer, until its sample arrives. */
void cut_strings__add(struct cut_strings *strings, const struct perf_event_header *record);
/*
 * Returns whether a string in @record may be cut. @record is a sample of @evsel, a probe with
 * string fields.
 */
bool cut_strings__found(const struct evsel *evsel, const struct perf_event_header *record);
/*
 * Repairs @record, for which cut_strings__found() was true. Returns a new record that is valid
 * until the next call, or @record itself if it cannot be rebuilt. Sets *@whole if all strings are
 * now complete.
 */
const struct perf_event_header *cut_strings__mend(struct cut_strings *strings,
						  const struct evsel *evsel,
						  const struct perf_event_header *record,
						  bool *whole);
/* Call after each round of the drain. Frees the copies that are used, or that will never be. */
void cut_strings__end_round(struct cut_strings *strings);
void cut_strings__exit(struct cut_strings *strings);

void cut_strings__warn(const struct evlist *evlist);

#endif
