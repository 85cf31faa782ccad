/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Synthesizes PERF_RECORD_FORK, _COMM and _MMAP2 from /proc, for the state that the target's tasks
 * had before the tracker was enabled.
 */
#ifndef UTIL_EVENT_SYNTHESIZE_TASKS_H
#define UTIL_EVENT_SYNTHESIZE_TASKS_H

#include "util/event/synthesize.h"
#include "util/scope/target.h"

/* Emits only executable mappings, unless @data_maps is set. */
int synthesize__tasks(const struct synthesizer *to, const struct target *target, bool data_maps,
		      struct error *err);

#endif
