/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Counts the samples that have frames without names, to warn which files are missing and what share
 * of the samples each one affects.
 */
#ifndef UTIL_ANALYZE_MISSING_NAMES_H
#define UTIL_ANALYZE_MISSING_NAMES_H

#include "util/analyze/stacks.h"

/* Start with a zeroed struct. The counts for each dso are kept in struct dso. */
struct missing_names {
	u64 samples;
	u64 python_samples; /* samples with a frame in the CPython interpreter */
	u64 stacks;
};

/* Counts @samples samples whose stack is @stack. */
void missing_names__add(struct missing_names *missing, const struct stack *stack, u64 samples);
/*
 * Whether @stack has a nameless frame in some dso, or a frame in CPython. If not,
 * missing_names__add() only raises the totals.
 */
bool missing_names__concern(const struct stack *stack);
void missing_names__warn(const struct missing_names *missing, const struct machine *machine);

#endif
