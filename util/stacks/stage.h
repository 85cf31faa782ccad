/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The stack stage sits between the ring buffers and the sink, and unwinds or repairs each sample's
 * stack. It takes a sample as the evsel's attr lays it out. It returns one without the registers
 * and the stack copy that only the recorder needed. It never holds a sample back.
 */
#ifndef UTIL_STACKS_STAGE_H
#define UTIL_STACKS_STAGE_H

#include "util/probe/probe-set.h"
#include "util/sink/sink.h"

struct stack_stage;

/*
 * Creates the stage, or sets *@stage to NULL if no evsel of @sink records stacks. All the other
 * functions accept a NULL stage.
 */
int stack_stage__new(struct stack_stage **stage, struct sink *sink, struct probe_set *probes,
		     struct error *err);
void stack_stage__delete(struct stack_stage *stage);

/* Handles a tracker record. In each round, call this and the next two before any sample. */
void stack_stage__task_record(struct stack_stage *stage, const struct perf_event_header *record,
			      u64 time);
/* Notes that a ring buffer of evlist.calls is full, so that its samples are being lost. */
void stack_stage__calls_overflow(struct stack_stage *stage);
/* Handles a @record from a ring buffer of evlist.calls. */
void stack_stage__call_record(struct stack_stage *stage, const struct perf_event_header *record);

/* Returns the size below which a sample need not be passed to stack_stage__take(). */
size_t stack_stage__least_size(const struct stack_stage *stage);
/*
 * Finishes the stack of the sample @record. Returns @record, or a replacement that is valid until
 * the next call. Returns NULL if the sample is too long for a record.
 */
const struct perf_event_header *stack_stage__take(struct stack_stage *stage,
						  const struct evsel *evsel,
						  const struct perf_event_header *record);
/* Counts the stack of @record, which has reached the sink, whether or not the stage handled it. */
void stack_stage__kept(struct stack_stage *stage, const struct evsel *evsel,
		       const struct perf_event_header *record);
void stack_stage__end_round(struct stack_stage *stage);

/* Prints what share of the stacks was cut, and why. */
void stack_stage__report(const struct stack_stage *stage);

#endif
