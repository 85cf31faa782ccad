/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the online CPUs, and detects CPU hotplug. */
#ifndef UTIL_SYS_CPUS_H
#define UTIL_SYS_CPUS_H

#include "util/base/error.h"
#include "util/base/vec.h"

#include <perf/cpumap.h>

/*
 * This returns int in Linux 6.12's libperf and unsigned int in 7.3's. The loop macros call it too.
 */
#define perf_cpu_map__nr(cpus) ((int)perf_cpu_map__nr(cpus))

/*
 * Sets *@cpus to the online CPUs in @list, such as "0,2-3", or to all online CPUs if @list is NULL.
 * The caller frees the result with perf_cpu_map__put().
 */
int cpus__online(struct perf_cpu_map **cpus, const char *list, struct error *err);
/* For each possible CPU, a number that changes whenever the CPU goes offline or comes online. */
typedef VEC(u64) cpu_histories_t;

/* Appends the current number for each CPU to @histories. Returns 0 or -ENOMEM. */
int cpus__read_histories(cpu_histories_t *histories);

#endif
