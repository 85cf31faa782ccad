/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A recording's samples one by one, for the formats that have a time axis. Their stacks are paths
 * in one tree of calls, which grows as they are read.
 */
#ifndef UTIL_EXPORT_PLAYBACK_H
#define UTIL_EXPORT_PLAYBACK_H

#include "util/export/call-tree.h"

struct playback_thread {
	s32 pid, tid;
	const char *comm; /* the latest */
};

/* One sample. The rest of it is in the analysis. */
struct moment {
	u32 call;
	struct playback_thread *thread;
	u64 time;
	u64 duration;		       /* of a span, which ends at @time */
	const struct callee *function; /* whose slow call it is, or NULL */
	bool is_span;
	bool is_timed; /* perf's own off-CPU samples are sums, and belong to no one time */
};

/* Set @analysis, and leave the rest zero. */
struct playback {
	struct analysis *analysis;
	struct call_tree tree;
	struct hash_map threads; /* struct playback_thread */
	u64 first, last;	 /* of all moments so far */

	struct recent_call *calls_by_print;
	struct playback_thread *recent;
};

/* Gives 1 and the next sample that the filters keep, or 0 at the end. */
int playback__next(struct playback *playback, struct moment *moment, struct error *err);
/* The name of its main thread, or else @thread's own. */
const char *playback__process_name(const struct playback *playback,
				   const struct playback_thread *thread);
void playback__exit(struct playback *playback);

/* Adds @value / 10^@places as a JSON number, exactly, and a comma. @places is 0, 3 or 6. */
void json__add_scaled(struct buf *out, u64 value, int places);

#endif
