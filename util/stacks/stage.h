/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The stage between the rings and the sink that finishes samples' stacks. It takes a sample as the
 * evsel's attr lays it out, and gives one without the registers and the copy of the stack that only
 * the recorder wanted. It holds no sample back.
 */
#ifndef UTIL_STACKS_STAGE_H
#define UTIL_STACKS_STAGE_H

#include "util/probe/probe-set.h"
#include "util/sink/sink.h"

struct stack_stage;

/* Leaves *@stage NULL if no evsel of @sink records stacks. All the rest accept that. */
int stack_stage__new(struct stack_stage **stage, struct sink *sink, struct probe_set *probes,
		     struct error *err);
void stack_stage__delete(struct stack_stage *stage);

/* In each round, these three come before any sample. */
void stack_stage__task_record(struct stack_stage *stage, const struct perf_event_header *record,
			      u64 time);
/* A ring of evlist.calls is full, so samples of it are being lost. */
void stack_stage__calls_overflow(struct stack_stage *stage);
/* A record from such a ring. */
void stack_stage__call_record(struct stack_stage *stage, const struct perf_event_header *record);

/* A sample that is shorter than this needs nothing done. */
size_t stack_stage__least_size(const struct stack_stage *stage);
/*
 * Returns @record, or its replacement, which lasts until the next call. Returns NULL if the sample
 * was too long for its record.
 */
const struct perf_event_header *stack_stage__take(struct stack_stage *stage,
						  const struct evsel *evsel,
						  const struct perf_event_header *record);
/* Counts the stack of a sample that has reached the sink as @record, taken or not. */
void stack_stage__kept(struct stack_stage *stage, const struct evsel *evsel,
		       const struct perf_event_header *record);
void stack_stage__end_round(struct stack_stage *stage);

/* Says what share of the stacks was cut. */
void stack_stage__report(const struct stack_stage *stage);

#endif
