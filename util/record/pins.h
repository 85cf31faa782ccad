/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps uprobes planted in the target's descendants.
 *
 * When a task and a child that inherited all of its events follow each other on a CPU, the kernel
 * saves time by swapping their events. But a uprobe stays in a process only while an event made
 * for that process exists. So when the child exits holding its parent's events, the parent's
 * uprobes are taken out, and it is never hit again.
 *
 * From Linux 6.12, an inherited event with PERF_SAMPLE_READ forbids the swap, and the tracker is
 * made one. Before that, each task is pinned as its FORK record arrives, with an event that is not
 * inherited: it and its children then have different events, which are not swapped. A task that
 * forked before it was pinned may have been swapped already, so it and that child also get events
 * of their own on each uprobe. If one of them exits even before that, the run says so.
 */
#ifndef UTIL_RECORD_PINS_H
#define UTIL_RECORD_PINS_H

#include "util/record/fork-watch.h"

struct evlist;
struct pinned_task;

/* All zeroes is a set that is not in use. */
struct pins {
	struct evlist *evlist;	 /* NULL unless pins are in use */
	struct fork_watch watch; /* whose lock guards the rest */
	void *tasks;		 /* a tsearch() tree, by tid */
	VEC(struct pinned_task *) unsettled;
	u64 doubts; /* times that a task may have lost its uprobes for a moment */
};

/* Call before the tracker is opened. Changes its attr if that is enough. */
int pins__init(struct pins *pins, struct evlist *evlist, const struct target *target,
	       struct error *err);
/* Pins a thread of the target, before any other event is opened on it. */
void pins__add_target(struct pins *pins, pid_t tid);
/* Pins no more tasks, which makes the count of doubts final. */
void pins__stop(struct pins *pins);
void pins__exit(struct pins *pins);

#endif
