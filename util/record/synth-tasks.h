/* SPDX-License-Identifier: GPL-2.0-only */
/* Records of the names and maps that the target's tasks had before the tracker was enabled. */
#ifndef UTIL_RECORD_SYNTH_TASKS_H
#define UTIL_RECORD_SYNTH_TASKS_H

#include "util/record/emit.h"

/* With @data_maps, not only the maps of code. */
int synth__tasks(struct emitter *emitter, const struct target *target, bool data_maps,
		 struct error *err);

#endif
