/* SPDX-License-Identifier: GPL-2.0-only */
/* Sets of online CPUs. The caller frees them with perf_cpu_map__put(). */
#ifndef UTIL_SYS_CPUS_H
#define UTIL_SYS_CPUS_H

#include "util/base/error.h"

#include <perf/cpumap.h>

/* libperf returns an int in Linux 6.12 and an unsigned int in 7.3. Its loop macros use this too. */
#define perf_cpu_map__nr(cpus) ((int)perf_cpu_map__nr(cpus))

/* The CPUs in a list such as "0,2-3", or with a NULL @list all. Offline ones are left out. */
int cpus__online(struct perf_cpu_map **cpus, const char *list, struct error *err);
/* A number that changes whenever @cpu has been offline, and is 0 while it is. */
u64 cpus__incarnation(int cpu);

#endif
