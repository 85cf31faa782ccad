// SPDX-License-Identifier: GPL-2.0-only
#include "util/compat/fork-watch.h"

#include <poll.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <time.h>

#include "util/base/file.h"
#include "util/sys/perf-event.h"

#define RING_SIZE (64 * KiB)

/* Uses CLOCK_MONOTONIC, since records are sorted across CPUs and perf's own clock may be skewed. */
static struct perf_event_attr watch_attr(void)
{
	struct perf_event_attr attr = perf_event__dummy_attr();

	attr.disabled = 0;
	attr.task = attr.inherit = attr.use_clockid = 1;
	attr.clockid = CLOCK_MONOTONIC;
	return attr;
}

static void read_ring(struct fork_watch *watch, struct perf_ring *ring)
{
	const struct perf_event_header *record;
	struct perf_record_fork scratch; /* no larger record can arrive */
	size_t len;

	perf_ring__snapshot(ring);
	while ((record = perf_ring__peek(ring, &scratch, &len))) {
		if (record->type == PERF_RECORD_LOST ||
		    vec__append(&watch->records, *(const struct perf_record_fork *)record))
			watch->gaps++;
		perf_ring__consume(ring, record->size);
	}
}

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
		vec__for_each(watcher, &watch->watchers)
			read_ring(watch, &watcher->ring);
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
				{ watcher->ring.fd, POLLIN, 0 } };

	get_ahead_on(watcher->cpu);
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
	const struct perf_event_attr like = watch_attr();
	struct perf_cpu cpu;
	int index, ret = 0;

	*watch = (struct fork_watch){ .lock = PTHREAD_MUTEX_INITIALIZER, .fn = fn, .arg = arg };
	sem_init(&watch->ready, 0, 0);
	watch->stop_fd = eventfd(0, EFD_CLOEXEC);
	if (watch->stop_fd < 0)
		return -errno;
	perf_cpu_map__for_each_cpu(cpu, index, cpus) {
		struct fork_watcher *watcher = vec__push(&watch->watchers);

		if (!watcher)
			return -ENOMEM;
		*watcher = (struct fork_watcher){ .watch = watch, .cpu = cpu.cpu };
		ret = perf_ring__open(&watcher->ring, &like, cpu.cpu, RING_SIZE, 1);
		if (ret)
			return ret;
	}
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

void fork_watch__add(struct fork_watch *watch, pid_t tid)
{
	struct perf_event_attr attr = watch_attr();

	vec__for_each(watcher, &watch->watchers) {
		int fd = perf_event__open(&attr, tid, watcher->cpu);

		if (fd < 0 || ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, watcher->ring.fd) ||
		    vec__append(&watch->fds, fd)) {
			watch->gaps += fd != -ESRCH;
			file__close(&fd);
		}
	}
}

u64 fork_watch__stop(struct fork_watch *watch)
{
	eventfd_write(watch->stop_fd, 1);
	vec__for_each(watcher, &watch->watchers) {
		if (watcher->running)
			pthread_join(watcher->thread, NULL);
	}
	vec__for_each(fd, &watch->fds)
		close(*fd);
	vec__for_each(watcher, &watch->watchers)
		perf_ring__close(&watcher->ring);
	vec__exit(&watch->fds);
	vec__exit(&watch->watchers);
	vec__exit(&watch->records);
	file__close(&watch->stop_fd);
	return watch->gaps;
}
