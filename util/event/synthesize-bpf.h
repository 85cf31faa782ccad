/* SPDX-License-Identifier: GPL-2.0-only */
/* Records that name the code of the BPF programs that were loaded before the tracker was enabled.
 */
#ifndef UTIL_EVENT_SYNTHESIZE_BPF_H
#define UTIL_EVENT_SYNTHESIZE_BPF_H

#include "util/event/synthesize.h"

/* Those that this user may not look at are left out. */
void synthesize__bpf_programs(const struct synthesizer *to);

#endif
