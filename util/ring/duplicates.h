/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A thread that was started while -p attached may have an evsel twice: inherited, and opened on it.
 * It then gives each hit twice in a row, under two IDs. The younger of the two events reaches no
 * task that the older does not, so it is closed.
 */
#ifndef UTIL_RING_DUPLICATES_H
#define UTIL_RING_DUPLICATES_H

#include "util/event/event-fds.h"

struct task_exit {
	u32 tid;
	u64 time;
	bool old; /* from before the current round */
};

/* All zeroes is a filter that is not in use. */
struct duplicates {
	struct latest_sample *latest; /* by CPU and evsel */
	size_t nr_evsels;
	size_t nr_latest;
	VEC(struct task_exit) exits; /* after which a tid stands for another thread */
};

int duplicates__init(struct duplicates *filter, size_t nr_cpus, size_t nr_evsels);
/* A thread's exit must come here before the samples that follow it. */
void duplicates__note_exit(struct duplicates *filter, u32 tid, u64 time);
/* Whether a sample of @event repeats the one before it. */
bool duplicates__check(struct duplicates *filter, struct event_fd *event, u32 tid, u64 time);
void duplicates__end_round(struct duplicates *filter);
void duplicates__exit(struct duplicates *filter);

#endif
