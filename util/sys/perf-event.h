/* SPDX-License-Identifier: GPL-2.0-only */
/* The system call. libperf's own way to it cannot set close-on-exec or skip a thread that left. */
#ifndef UTIL_SYS_PERF_EVENT_H
#define UTIL_SYS_PERF_EVENT_H

#include <sys/syscall.h>
#include <unistd.h>

#include "util/base/types.h"

#include <linux/perf_event.h>

/* All that is used of the attr, and the most that perf 6.1 can read from a file. */
#define ATTR_SIZE PERF_ATTR_SIZE_VER7

/* Returns the fd or a negative errno. */
static inline int perf_event__open(struct perf_event_attr *attr, pid_t tid, int cpu)
{
	int fd;

	attr->size = ATTR_SIZE;
	fd = syscall(SYS_perf_event_open, attr, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	return fd < 0 ? -errno : fd;
}

/* An event that never fires, and that any user may open. */
static inline struct perf_event_attr perf_event__dummy_attr(void)
{
	return (struct perf_event_attr){
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.disabled = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};
}

/* Whether the kernel takes even the plainest event with PERF_FORMAT_LOST, which came in 6.0. */
static inline bool perf_event__counts_losses(void)
{
	struct perf_event_attr attr = perf_event__dummy_attr();
	int fd;

	attr.read_format = PERF_FORMAT_LOST;
	fd = perf_event__open(&attr, 0, -1);
	if (fd >= 0)
		close(fd);
	return fd != -EINVAL;
}

/* An event that holds the trace event @id, and records nothing of it. */
static inline struct perf_event_attr perf_event__idle_trace_attr(u64 id)
{
	return (struct perf_event_attr){ .type = PERF_TYPE_TRACEPOINT,
					 .config = id,
					 .disabled = 1 };
}

#endif
