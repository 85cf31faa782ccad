/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Collects the PERF_RECORD_FORK and PERF_RECORD_EXIT of chosen threads and their descendants. It
 * has its own events and ring buffers, so it works before the run's events are enabled.
 */
#ifndef UTIL_RING_FORK_LOG_H
#define UTIL_RING_FORK_LOG_H

#include "util/data/format.h"
#include "util/ring/perf-ring.h"
#include "util/sys/cpus.h"

typedef VEC(struct perf_record_fork) task_records_t;

/* A zeroed struct is a closed log. */
struct fork_log {
	VEC(struct perf_ring) rings; /* one for each CPU, which every record makes readable */
	VEC(int) fds;
	u64 gaps; /* how often records were lost */
};

/* Returns 0 or a negative errno. Call fork_log__close() even if this fails. */
int fork_log__open(struct fork_log *log, const struct perf_cpu_map *cpus);
/* Follows the thread @tid and all its future descendants. Takes one fd for each CPU. */
void fork_log__add(struct fork_log *log, pid_t tid);
/* Appends the records that have arrived to @records, one CPU after another. */
void fork_log__read(struct fork_log *log, task_records_t *records);
void fork_log__close(struct fork_log *log);

#endif
