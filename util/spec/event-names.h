/* SPDX-License-Identifier: GPL-2.0-only */
/* perf's names for the generic events, which the kernel defines on every machine. */
#ifndef UTIL_SPEC_EVENT_NAMES_H
#define UTIL_SPEC_EVENT_NAMES_H

#include "util/base/types.h"

/*
 * Looks up a software, hardware or cache event, or a raw rNNN event, by @name. Sets the attr's
 * *@type and *@config. Returns false if the name is unknown.
 */
bool event_name__lookup(const char *name, u32 *type, u64 *config);
/*
 * Returns the names of a software or hardware event, separated by spaces and with the usual name
 * first. Returns NULL for any other event.
 */
const char *event_name__spellings(u32 type, u64 config);

#endif
