/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reports forks and exits with the least delay, whatever the rest of the worker is waiting for.
 * Each CPU has a real-time thread. A fork on that CPU wakes the thread, which preempts the forking
 * task.
 *
 * Only context-swap.h uses this, so it is not needed from Linux 6.12.
 */
#ifndef UTIL_COMPAT_FORK_WATCH_H
#define UTIL_COMPAT_FORK_WATCH_H

#include <pthread.h>
#include <semaphore.h>

#include "util/ring/fork-log.h"

/*
 * Receives FORK and EXIT @records in time order, with the watch's lock held. Returns true to be
 * called again at once.
 */
typedef bool (*fork_watch_fn)(const task_records_t *records, void *arg);

struct fork_watcher {
	struct fork_watch *watch;
	const struct perf_ring *ring;
	pthread_t thread;
	bool running;
};

struct fork_watch {
	pthread_mutex_t lock;
	fork_watch_fn fn;
	void *arg;
	sem_t ready; /* posted by each thread once it has set its CPU and priority */
	int stop_fd;
	VEC(struct fork_watcher) watchers;
	struct fork_log log; /* add threads to it with the lock held */
	task_records_t records;
};

/*
 * Starts a thread on each of @cpus, to pass records to @fn. Returns 0 or a negative errno. Call
 * fork_watch__stop() even if this fails.
 */
int fork_watch__start(struct fork_watch *watch, const struct perf_cpu_map *cpus, fork_watch_fn fn,
		      void *arg);
/* Stops the threads and frees everything. Returns how often records were lost. */
u64 fork_watch__stop(struct fork_watch *watch);

#endif
