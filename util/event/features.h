/* SPDX-License-Identifier: GPL-2.0-only */
/* What this kernel's perf events can do for this user. Each is found by trying it, once a run. */
#ifndef UTIL_EVENT_FEATURES_H
#define UTIL_EVENT_FEATURES_H

#include "util/base/types.h"

struct kernel_features {
	bool build_id;	       /* attr.build_id, from Linux 5.12. Without it we read the files. */
	bool format_lost;      /* PERF_FORMAT_LOST, from 6.0. See compat/lost-records.h. */
	bool inherit_and_read; /* PERF_SAMPLE_READ with inherit, from 6.12. See
				  compat/context-swap.h. */
	bool user_only;	       /* kernel.perf_event_paranoid forbids samples in the kernel */
	u64 max_frequency;     /* kernel.perf_event_max_sample_rate */
};

#define DEFAULT_FREQUENCY 4000

struct kernel_features kernel_features__probe(void);
/* Apart from the rest, since it has to start a hardware counter. */
bool kernel_features__can_sample_cycles(void);

#endif
