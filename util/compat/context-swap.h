/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Needless from Linux 6.12. Keeps uprobes planted in the target's descendants.
 *
 * When a task and a child that inherited all of its events follow each other on a CPU, the kernel
 * saves time by swapping their events. But a uprobe stays in a process only while an event made
 * for that process exists. So when the child exits holding its parent's events, the parent's
 * uprobes are taken out, and it is never hit again.
 *
 * From Linux 6.12, an inherited event with PERF_SAMPLE_READ forbids the swap, and the tracker is
 * made one. Before that, each task gets a marker as its FORK record arrives: an event that is not
 * inherited. The task and its children then have different events, which are not swapped. A task
 * that forked before it got its marker may have been swapped already, so it and that child also get
 * events of their own on each uprobe. If one of them exits even before that, the run says so.
 */
#ifndef UTIL_COMPAT_CONTEXT_SWAP_H
#define UTIL_COMPAT_CONTEXT_SWAP_H

#include "util/compat/fork-watch.h"
#include "util/event/evlist.h"

struct guarded_task;

/* All zeroes is a guard that is not in use. */
struct swap_guard {
	const struct evlist *evlist; /* NULL unless it is in use */
	struct fork_watch watch;     /* whose lock guards the rest */
	void *tasks;		     /* a tsearch() tree, by tid */
	VEC(struct guarded_task *) unsettled;
	u64 races; /* times that a task may have lost its uprobes for a moment */
};

/* Does nothing if no uprobe is inherited, or if the tracker forbids the swap. */
int swap_guard__start(struct swap_guard *guard, const struct evlist *evlist,
		      const struct target *target, struct error *err);
/* Marks a thread of the target, before any other event is opened on it. */
void swap_guard__add_thread(struct swap_guard *guard, pid_t tid);
/* Marks no more tasks, which makes the count of races final. */
void swap_guard__stop(struct swap_guard *guard);
void swap_guard__exit(struct swap_guard *guard);

#endif
