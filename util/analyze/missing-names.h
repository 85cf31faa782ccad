/* SPDX-License-Identifier: GPL-2.0-only */
/* The readers' account of frames without names: which files are missing, and how much it matters.
 */
#ifndef UTIL_ANALYZE_MISSING_NAMES_H
#define UTIL_ANALYZE_MISSING_NAMES_H

#include "util/analyze/stacks.h"

/* All zeroes is an empty one. The counts for each dso are kept in the dso. */
struct missing_names {
	u64 samples;
	u64 python_samples; /* that pass through its interpreter */
	u64 stacks;
};

/* Counts @samples that have @stack. */
void missing_names__add(struct missing_names *missing, const struct stack *stack, u64 samples);
/* False if to add @stack would only raise the number of samples. */
bool missing_names__concern(const struct stack *stack);
void missing_names__warn(const struct missing_names *missing, const struct machine *machine);

#endif
