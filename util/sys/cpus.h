/* SPDX-License-Identifier: GPL-2.0-only */
/* Sets of online CPUs. The caller frees them with perf_cpu_map__put(). */
#ifndef UTIL_SYS_CPUS_H
#define UTIL_SYS_CPUS_H

#include "util/base/error.h"
#include "util/base/vec.h"

#include <perf/cpumap.h>

/* libperf returns an int in Linux 6.12 and an unsigned int in 7.3. Its loop macros use this too. */
#define perf_cpu_map__nr(cpus) ((int)perf_cpu_map__nr(cpus))

/* The CPUs in a list such as "0,2-3", or with a NULL @list all. Offline ones are left out. */
int cpus__online(struct perf_cpu_map **cpus, const char *list, struct error *err);
/* For each possible CPU, a number that changes whenever it goes offline or comes online. */
typedef VEC(u64) cpu_histories_t;

/* Returns 0 or -ENOMEM. */
int cpus__read_histories(cpu_histories_t *histories);

#endif
