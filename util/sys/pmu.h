/* SPDX-License-Identifier: GPL-2.0-only */
/* The PMUs that sysfs describes: their types, their terms and their named events. */
#ifndef UTIL_SYS_PMU_H
#define UTIL_SYS_PMU_H

#include "util/base/buf.h"
#include "util/base/error.h"

#include <linux/perf_event.h>

#define PMU_DIR "/sys/bus/event_source/devices"
/* An attr's config, config1 and config2, which are what terms set. */
#define PMU_CONFIG_WORDS 3

int pmu__type(const char *pmu, u32 *type, struct error *err);
/* Reads the list of CPUs that @pmu counts on. False if it counts on all. */
bool pmu__cpus(const char *pmu, struct buf *list);
/* Reads the terms that the event @name of @pmu stands for. False if it has none so named. */
bool pmu__event_terms(const char *pmu, const char *name, struct buf *terms);
/* Puts @value where the term @key of @pmu belongs. config, config1 and config2 are always terms. */
int pmu__set_term(const char *pmu, const char *key, u64 value, u64 *const words[PMU_CONFIG_WORDS],
		  struct error *err);
/* The same by a term's format, such as "config:0-7,32-35". */
int pmu__set_bits(const char *format, u64 value, u64 *const words[PMU_CONFIG_WORDS],
		  struct error *err);

#endif
