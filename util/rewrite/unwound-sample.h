/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A sample whose stack a reader would have to work out from binaries, with that stack as its
 * callchain in the place of its registers and its copy of the stack.
 */
#ifndef UTIL_REWRITE_UNWOUND_SAMPLE_H
#define UTIL_REWRITE_UNWOUND_SAMPLE_H

#include "util/analyze/stacks.h"

/* Whether the samples of @event are such. */
bool unwound_sample__applies(const struct stacks *stacks, const struct data_event *event);
/* Changes such an event's attr to that of the new samples. */
void unwound_sample__describe(struct perf_event_attr *attr);
/* Replaces @out with the new @record, for the @sample that @stacks has just resolved. Gives 0 or
 * -ENOMEM. */
int unwound_sample__build(struct buf *out, struct stacks *stacks, const struct maps *maps,
			  const struct sample *sample, const union perf_event *record);

#endif
