/* SPDX-License-Identifier: GPL-2.0-only */
/* The perf event features that this kernel offers this user. Each is probed once in a run. */
#ifndef UTIL_EVENT_FEATURES_H
#define UTIL_EVENT_FEATURES_H

#include "util/base/types.h"

struct kernel_features {
	bool build_id;	  /* attr.build_id, from Linux 5.12; else we read build IDs from files */
	bool format_lost; /* PERF_FORMAT_LOST, from 6.0. See compat/lost-records.h. */
	bool inherit_and_read; /* PERF_SAMPLE_READ with inherit, from 6.12: compat/context-swap.h */
	bool user_only;	       /* kernel.perf_event_paranoid forbids sampling the kernel */
	bool stable_clock;     /* perf's own clock advances steadily, and alike on all CPUs */
	u64 max_frequency;     /* kernel.perf_event_max_sample_rate */
};

#define DEFAULT_FREQUENCY 4000

struct kernel_features kernel_features__probe(void);
/* Kept out of kernel_features__probe(), because it has to start a hardware counter. */
bool kernel_features__can_sample_cycles(void);

#endif
