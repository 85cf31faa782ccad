/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Perf events that belong to no evsel. They own a ring buffer, keep a program or a probe in place,
 * or test for a kernel feature.
 */
#ifndef UTIL_SYS_PERF_EVENT_H
#define UTIL_SYS_PERF_EVENT_H

#include <sys/syscall.h>
#include <unistd.h>

#include "util/base/types.h"

#include <linux/perf_event.h>

/*
 * This size covers every field that we use, and is the largest that perf 6.1 can read from a file.
 */
#define ATTR_SIZE PERF_ATTR_SIZE_VER7
/* The sample fields that we use which sample_id_all also appends to non-sample records. */
#define SAMPLE_ID_FIELDS \
	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)

/* Calls perf_event_open(), with close-on-exec. Returns the fd or a negative errno. */
static inline int perf_event__open(struct perf_event_attr *attr, pid_t tid, int cpu)
{
	int fd;

	attr->size = ATTR_SIZE;
	fd = syscall(SYS_perf_event_open, attr, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	return fd < 0 ? -errno : fd;
}

/* Returns the attr of an event that never fires, and that any user may open. */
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

/* Returns the attr of an event that keeps the trace event @id registered, but records nothing. */
static inline struct perf_event_attr perf_event__idle_trace_attr(u64 id)
{
	return (struct perf_event_attr){ .type = PERF_TYPE_TRACEPOINT,
					 .config = id,
					 .disabled = 1 };
}

#endif
