/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Drops duplicate samples. A thread that starts while -p is attaching may get an evsel twice: once
 * by inheritance, and once opened on the thread itself. Each hit then yields two consecutive
 * samples with different IDs. The newer of the two events covers no task that the older one does
 * not, so the newer is closed.
 */
#ifndef UTIL_RING_DUPLICATES_H
#define UTIL_RING_DUPLICATES_H

#include "util/event/event-fds.h"

struct task_exit {
	u32 tid;
	u64 time;
	bool old; /* noted before the current round */
};

/* A zeroed struct is a disabled filter. */
struct duplicates {
	struct latest_sample *latest; /* the latest sample for each CPU and evsel */
	size_t nr_evsels;
	size_t nr_latest;
	VEC(struct task_exit) exits; /* recent exits, after which a tid means another thread */
};

int duplicates__init(struct duplicates *filter, size_t nr_cpus, size_t nr_evsels);
/* Notes that thread @tid exited at @time. Call this before checking any later sample. */
void duplicates__note_exit(struct duplicates *filter, u32 tid, u64 time);
/* Returns whether a sample of @event duplicates the previous one, and closes the newer event. */
bool duplicates__check(struct duplicates *filter, struct event_fd *event, u32 tid, u64 time);
void duplicates__end_round(struct duplicates *filter);
void duplicates__exit(struct duplicates *filter);

#endif
