/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Rewrites a sample whose stack could only be unwound with the binaries at hand. The new sample has
 * the unwound stack in its callchain, and no user registers or stack dump.
 */
#ifndef UTIL_REWRITE_UNWOUND_SAMPLE_H
#define UTIL_REWRITE_UNWOUND_SAMPLE_H

#include "util/analyze/stacks.h"

/* Whether the samples of @event need rewriting. */
bool unwound_sample__applies(const struct stacks *stacks, const struct data_event *event);
/* Changes @attr to describe the rewritten samples. */
void unwound_sample__describe(struct perf_event_attr *attr);
/*
 * Replaces the contents of @out with the rewritten @record. @sample is the parsed @record, and
 * @stacks must have just resolved it. Returns 0 or -ENOMEM.
 */
int unwound_sample__build(struct buf *out, struct stacks *stacks, const struct maps *maps,
			  const struct sample *sample, const union perf_event *record);

#endif
