/* SPDX-License-Identifier: GPL-2.0-only */
/* Synthesizes PERF_RECORD_KSYMBOL for BPF programs loaded before the tracker was enabled. */
#ifndef UTIL_EVENT_SYNTHESIZE_BPF_H
#define UTIL_EVENT_SYNTHESIZE_BPF_H

#include "util/event/synthesize.h"

/* Skips the programs that this user may not inspect. */
void synthesize__bpf_programs(const struct synthesizer *to);

#endif
