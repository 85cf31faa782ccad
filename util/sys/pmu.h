/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the PMUs that sysfs describes: their types, their terms and their named events. */
#ifndef UTIL_SYS_PMU_H
#define UTIL_SYS_PMU_H

#include "util/base/buf.h"
#include "util/base/error.h"

#include <linux/perf_event.h>

#define PMU_DIR "/sys/bus/event_source/devices"
/* Terms set bits in three words of the attr: config, config1 and config2. */
#define PMU_CONFIG_WORDS 3

int pmu__type(const char *pmu, u32 *type, struct error *err);
/* Reads into @list the CPUs that @pmu counts on. Returns false if it counts on all CPUs. */
bool pmu__cpus(const char *pmu, struct buf *list);
/* Reads into @terms the definition of the event @name of @pmu. Returns false if there is none. */
bool pmu__event_terms(const char *pmu, const char *name, struct buf *terms);
/*
 * Stores @value in the bits of @words that the term @key of @pmu stands for. Every PMU has the
 * terms config, config1 and config2.
 */
int pmu__set_term(const char *pmu, const char *key, u64 value, u64 *const words[PMU_CONFIG_WORDS],
		  struct error *err);
/* Like pmu__set_term(), but takes the term's @format, such as "config:0-7,32-35". */
int pmu__set_bits(const char *format, u64 value, u64 *const words[PMU_CONFIG_WORDS],
		  struct error *err);

#endif
