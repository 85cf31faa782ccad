/* SPDX-License-Identifier: GPL-2.0-only */
/* Perf events that are no evsel's: they own a ring, hold a program or a probe, or try a feature. */
#ifndef UTIL_SYS_PERF_EVENT_H
#define UTIL_SYS_PERF_EVENT_H

#include <sys/syscall.h>
#include <unistd.h>

#include "util/base/types.h"

#include <linux/perf_event.h>

/* All that is used of the attr, and the most that perf 6.1 can read from a file. */
#define ATTR_SIZE PERF_ATTR_SIZE_VER7
/* Those of the fields that we ask for which also end the records that are no samples. */
#define SAMPLE_ID_FIELDS \
	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)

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
		.size = ATTR_SIZE,
		.config = PERF_COUNT_SW_DUMMY,
		.disabled = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};
}

/* An event that holds the trace event @id, and records nothing of it. */
static inline struct perf_event_attr perf_event__idle_trace_attr(u64 id)
{
	return (struct perf_event_attr){ .type = PERF_TYPE_TRACEPOINT,
					 .config = id,
					 .disabled = 1 };
}

#endif
