/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * For context-swap.h, and so needless from Linux 6.12.
 *
 * Hears of forks and exits as soon as can be, whatever the rest of the worker is waiting for.
 * Each CPU has a real-time thread, which a fork on that CPU wakes in place of the forking task.
 */
#ifndef UTIL_COMPAT_FORK_WATCH_H
#define UTIL_COMPAT_FORK_WATCH_H

#include <pthread.h>
#include <semaphore.h>

#include "util/data/format.h"
#include "util/ring/perf-ring.h"
#include "util/scope/target.h"

typedef VEC(struct perf_record_fork) task_records_t;

/* Gets FORK and EXIT records by time, under the lock. True asks for another call at once. */
typedef bool (*fork_watch_fn)(const task_records_t *records, void *arg);

struct fork_watcher {
	struct fork_watch *watch;
	struct perf_ring ring;
	int cpu;
	pthread_t thread;
	bool running;
};

struct fork_watch {
	pthread_mutex_t lock;
	fork_watch_fn fn;
	void *arg;
	sem_t ready; /* counts the threads that have taken their places */
	int stop_fd;
	VEC(struct fork_watcher) watchers;
	VEC(int) fds;
	task_records_t records;
	u64 gaps; /* times that records were lost */
};

/* Returns 0 or a negative errno. Call fork_watch__stop() whichever it is. */
int fork_watch__start(struct fork_watch *watch, const struct perf_cpu_map *cpus, fork_watch_fn fn,
		      void *arg);
/* Watches a thread and all that it starts. Call it with the lock held. */
void fork_watch__add(struct fork_watch *watch, pid_t tid);
/* Frees everything, and returns the number of gaps. */
u64 fork_watch__stop(struct fork_watch *watch);

#endif
