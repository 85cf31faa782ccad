/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds the threads that inherited all of a run's events while those were still being opened.
 *
 * Opening the events on such a thread would give it a second copy, and all its descendants too. In
 * a chain of threads that start each other, the copies would add up with every scan. Each one slows
 * the target's forks and repeats its task records.
 */
#ifndef UTIL_RUN_HEIRS_H
#define UTIL_RUN_HEIRS_H

#include "util/ring/fork-log.h"
#include "util/sys/procfs.h"

/* A zeroed struct knows of no thread. */
struct heirs {
	struct fork_log log; /* opened by the first heirs__follow() */
	pids_t followed;
	task_records_t records;
};

/*
 * Follows the descendants of @tid, whose events must all be open. Takes one fd for each of @cpus.
 * A failure only means that fewer heirs are found.
 */
void heirs__follow(struct heirs *heirs, const struct perf_cpu_map *cpus, pid_t tid);
/* Returns true if @tid is certain to have inherited the events of a followed thread. */
bool heirs__include(struct heirs *heirs, pid_t tid);
void heirs__exit(struct heirs *heirs);

#endif
