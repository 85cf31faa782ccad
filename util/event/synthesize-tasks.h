/* SPDX-License-Identifier: GPL-2.0-only */
/* Records of the names and maps that the target's tasks had before the tracker was enabled. */
#ifndef UTIL_EVENT_SYNTHESIZE_TASKS_H
#define UTIL_EVENT_SYNTHESIZE_TASKS_H

#include "util/event/synthesize.h"
#include "util/scope/target.h"

/* With @data_maps, not only the maps of code. */
int synthesize__tasks(const struct synthesizer *to, const struct target *target, bool data_maps,
		      struct error *err);

#endif
