/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Asks the kernel whether it would probe an instruction. It decides that only when it plants the
 * probe, so the file is mapped into this process, where nothing runs it.
 */
#ifndef UTIL_PROBE_UPROBE_TRIAL_H
#define UTIL_PROBE_UPROBE_TRIAL_H

#include "util/image/user-image.h"

enum trial_result {
	TRIAL_UNKNOWN, /* as for a user who may not create probes */
	TRIAL_ACCEPTED,
	TRIAL_REFUSED,
};

/* This may take a tenth of a second, in which the kernel removes the probe again. */
enum trial_result uprobe_trial__run(const struct user_image *binary, u64 addr);

#endif
