/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Asks the kernel whether it accepts a uprobe on an instruction. The kernel decides only when it
 * installs the breakpoint in a mapping. So the trial maps the file into this process, where the
 * code is never executed.
 */
#ifndef UTIL_PROBE_UPROBE_TRIAL_H
#define UTIL_PROBE_UPROBE_TRIAL_H

#include "util/image/user-image.h"

enum trial_result {
	TRIAL_UNKNOWN, /* the trial failed, for example for lack of privileges */
	TRIAL_ACCEPTED,
	TRIAL_REFUSED,
};

/* Tries a uprobe at @addr in @binary. The kernel may take 0.1 s to remove the probe again. */
enum trial_result uprobe_trial__run(const struct user_image *binary, u64 addr);

#endif
