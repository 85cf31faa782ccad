/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Iterates over a recording's samples, for the export formats that have a time axis. Each stack is
 * interned in one call tree, which grows as samples are read.
 */
#ifndef UTIL_EXPORT_PLAYBACK_H
#define UTIL_EXPORT_PLAYBACK_H

#include "util/export/call-tree.h"

struct playback_thread {
	s32 pid, tid;
	const char *comm; /* the thread's latest name */
};

/* One sample. Its other fields are in playback->analysis->sample. */
struct moment {
	u32 call;
	struct playback_thread *thread;
	u64 time;
	u64 duration;		       /* if @is_span: its length; the span ends at @time */
	const struct callee *function; /* the function of a slow call, or NULL */
	bool is_span;
	bool is_timed; /* false for perf's own off-CPU samples, which are totals */
};

/* To initialize, set @analysis and leave the rest zero. */
struct playback {
	struct analysis *analysis;
	struct call_tree tree;
	struct hash_map threads; /* struct playback_thread */
	u64 first, last;	 /* the time range of all moments so far */

	struct recent_call *calls_by_print;
	struct playback_thread *recent;
};

/*
 * Fills @moment from the next sample that passes the filters. Returns 1, or 0 at the end of the
 * recording, or a negative errno.
 */
int playback__next(struct playback *playback, struct moment *moment, struct error *err);
/* Returns the name of the main thread of @thread's process or, if unknown, that of @thread. */
const char *playback__process_name(const struct playback *playback,
				   const struct playback_thread *thread);
void playback__exit(struct playback *playback);

/* Appends @value / 10^@places as an exact JSON number, then a comma. @places is 0, 3 or 6. */
void json__add_scaled(struct buf *out, u64 value, int places);

#endif
