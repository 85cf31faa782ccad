/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Follows addresses and sizes through the registers, the spills and the calls of all programs, to
 * the helpers that send records. Both sides of every branch are taken.
 */
#ifndef UTIL_INFER_FLOW_H
#define UTIL_INFER_FLOW_H

#include "util/infer/value.h"

/* A record that is sent, or reserved in order to be. */
struct send {
	bool to_ringbuf;
	const struct value *map, *data, *size;
};

/* Where memory from a helper is pointed at, before the instruction @pc of @function. */
struct holder {
	const struct code_symbol *function;
	u32 pc;
	s32 place; /* a register, or a negative offset from the frame pointer */
	const struct value *value;
};

struct flow {
	const struct code *code;
	struct values values;
	VEC(struct send) sends;
	VEC(struct holder) holders;
	struct function_flow {
		bool reached;
		u32 stack_depth; /* the most that it takes from its frame pointer */
	} * functions;
	s64 steps_left;
};

/* Gives 0, -ENOMEM, or -E2BIG if it would take too long. Call flow__exit() whatever the result. */
int flow__follow(struct flow *flow, const struct code *code);
void flow__exit(struct flow *flow);

static inline struct function_flow *flow__of(const struct flow *flow,
					     const struct code_symbol *function)
{
	return &flow->functions[function - flow->code->functions.items];
}

#endif
