// SPDX-License-Identifier: GPL-2.0-only
#include "util/compat/fork-watch.h"

#include <poll.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "util/base/file.h"

static int by_time(const void *a, const void *b)
{
	const struct perf_record_fork *x = a, *y = b;

	return COMPARE(x->time, y->time);
}

static void report_records(struct fork_watch *watch)
{
	pthread_mutex_lock(&watch->lock);
	do {
		watch->records.nr = 0;
		fork_log__read(&watch->log, &watch->records);
		vec__sort(&watch->records, by_time);
	} while (watch->fn(&watch->records, watch->arg));
	pthread_mutex_unlock(&watch->lock);
}

/* Pins this thread to @cpu and raises its priority. A cpuset or container may refuse either. */
static void get_ahead_on(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	sched_setaffinity(0, sizeof(set), &set);
	if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 }))
		setpriority(PRIO_PROCESS, gettid(), PRIO_MIN);
}

static void *watch_cpu(void *arg)
{
	const struct fork_watcher *watcher = arg;
	struct pollfd fds[] = { { watcher->watch->stop_fd, POLLIN, 0 },
				{ watcher->ring->fd, POLLIN, 0 } };

	get_ahead_on(watcher->ring->cpu);
	sem_post(&watcher->watch->ready);
	while (!fds[0].revents) {
		poll(fds, ARRAY_SIZE(fds), -1);
		report_records(watcher->watch);
	}
	return NULL;
}

int fork_watch__start(struct fork_watch *watch, const struct perf_cpu_map *cpus, fork_watch_fn fn,
		      void *arg)
{
	int ret;

	*watch = (struct fork_watch){ .lock = PTHREAD_MUTEX_INITIALIZER, .fn = fn, .arg = arg };
	sem_init(&watch->ready, 0, 0);
	watch->stop_fd = eventfd(0, EFD_CLOEXEC);
	if (watch->stop_fd < 0)
		return -errno;
	ret = fork_log__open(&watch->log, cpus);
	vec__for_each(ring, &watch->log.rings)
		ret = ret   ?:
			      vec__append(&watch->watchers,
					  ((struct fork_watcher){ .watch = watch, .ring = ring }));
	vec__for_each(watcher, &watch->watchers) {
		ret = ret ?: -pthread_create(&watcher->thread, NULL, watch_cpu, watcher);
		watcher->running = !ret;
	}
	vec__for_each(watcher, &watch->watchers) {
		if (watcher->running)
			sem_wait(&watch->ready);
	}
	return ret;
}

u64 fork_watch__stop(struct fork_watch *watch)
{
	eventfd_write(watch->stop_fd, 1);
	vec__for_each(watcher, &watch->watchers) {
		if (watcher->running)
			pthread_join(watcher->thread, NULL);
	}
	fork_log__close(&watch->log);
	vec__exit(&watch->watchers);
	vec__exit(&watch->records);
	file__close(&watch->stop_fd);
	return watch->log.gaps;
}
