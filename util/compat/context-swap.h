/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps uprobes installed in the target's descendants. Not needed from Linux 6.12.
 *
 * When a task and a child that inherited all of its events follow each other on a CPU, the kernel
 * saves time by swapping their perf event contexts. But a uprobe stays in a process only while an
 * event created for that process exists. So if the child exits while it holds its parent's events,
 * the kernel removes the parent's uprobes, and they are never hit again.
 *
 * From Linux 6.12, an inherited event with PERF_SAMPLE_READ forbids the swap, so the tracker sets
 * that flag. On older kernels, each task gets a marker when its PERF_RECORD_FORK arrives. A marker
 * is an event that is not inherited. The task and its children then have different events, and the
 * kernel does not swap them.
 *
 * A task that forked before it got its marker may have been swapped already. That task and that
 * child therefore also get their own event on each uprobe. If one of them exits even before that,
 * the run reports it.
 */
#ifndef UTIL_COMPAT_CONTEXT_SWAP_H
#define UTIL_COMPAT_CONTEXT_SWAP_H

#include "util/compat/fork-watch.h"
#include "util/event/evlist.h"
#include "util/scope/target.h"

struct guarded_task;

/* A zeroed struct is a disabled guard. */
struct swap_guard {
	const struct evlist *evlist; /* NULL unless the guard is active */
	struct fork_watch watch;     /* watch.lock protects the members below */
	void *tasks;		     /* a tsearch() tree, by tid */
	VEC(struct guarded_task *) unsettled;
	u64 races; /* how often a task may have lost its uprobes for a moment */
};

/* Starts the guard. Does nothing if no uprobe is inherited, or if the tracker forbids the swap. */
int swap_guard__start(struct swap_guard *guard, const struct evlist *evlist,
		      const struct target *target, struct error *err);
/* Gives the target's thread @tid its marker. Call it before opening any other event on @tid. */
void swap_guard__add_thread(struct swap_guard *guard, pid_t tid);
/* Stops marking tasks. @guard->races is final after this. */
void swap_guard__stop(struct swap_guard *guard);
void swap_guard__exit(struct swap_guard *guard);

#endif
