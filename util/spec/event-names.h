/* SPDX-License-Identifier: GPL-2.0-only */
/* perf's names for the counters that the kernel defines on every machine. */
#ifndef UTIL_SPEC_EVENT_NAMES_H
#define UTIL_SPEC_EVENT_NAMES_H

#include "util/base/types.h"

/* Knows software, hardware and cache names, and rNNN. Gives the attr's type and config. */
bool event_name__lookup(const char *name, u32 *type, u64 *config);
/* Those of a software or hardware counter, with spaces between and the usual one first; or NULL. */
const char *event_name__spellings(u32 type, u64 config);

#endif
