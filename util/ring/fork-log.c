// SPDX-License-Identifier: GPL-2.0-only
#include "util/ring/fork-log.h"

#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/sys/perf-event.h"

#define RING_SIZE (64 * KiB)

/* Uses CLOCK_MONOTONIC, since records are sorted across CPUs and perf's own clock may be skewed. */
static struct perf_event_attr log_attr(void)
{
	struct perf_event_attr attr = perf_event__dummy_attr();

	attr.disabled = 0;
	attr.task = attr.inherit = attr.use_clockid = 1;
	attr.clockid = CLOCK_MONOTONIC;
	return attr;
}

int fork_log__open(struct fork_log *log, const struct perf_cpu_map *cpus)
{
	const struct perf_event_attr like = log_attr();
	struct perf_cpu cpu;
	int index;

	perf_cpu_map__for_each_cpu(cpu, index, cpus) {
		struct perf_ring *ring = vec__push(&log->rings);
		int ret = ring ? perf_ring__open(ring, &like, cpu.cpu, RING_SIZE, 1) : -ENOMEM;

		if (ret)
			return ret;
	}
	return 0;
}

void fork_log__add(struct fork_log *log, pid_t tid)
{
	struct perf_event_attr attr = log_attr();

	vec__for_each(ring, &log->rings) {
		int fd = perf_event__open(&attr, tid, ring->cpu);

		if (fd < 0 || ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd) ||
		    vec__append(&log->fds, fd)) {
			log->gaps += fd != -ESRCH;
			file__close(&fd);
		}
	}
}

void fork_log__read(struct fork_log *log, task_records_t *records)
{
	const struct perf_event_header *record;
	struct perf_record_fork scratch; /* no larger record can arrive */
	size_t len;

	vec__for_each(ring, &log->rings) {
		perf_ring__snapshot(ring);
		while ((record = perf_ring__peek(ring, &scratch, &len))) {
			if (record->type == PERF_RECORD_LOST ||
			    vec__append(records, *(const struct perf_record_fork *)record))
				log->gaps++;
			perf_ring__consume(ring, record->size);
		}
	}
}

void fork_log__close(struct fork_log *log)
{
	vec__for_each(fd, &log->fds)
		close(*fd);
	vec__for_each(ring, &log->rings)
		perf_ring__close(ring);
	vec__exit(&log->fds);
	vec__exit(&log->rings);
}
