/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A data flow analysis of a BPF object. It tracks addresses and sizes through registers, stack
 * spills and calls, up to the helper calls that send records. It follows both sides of every
 * branch.
 */
#ifndef UTIL_INFER_FLOW_H
#define UTIL_INFER_FLOW_H

#include "util/infer/value.h"

/* A helper call that sends a record, or reserves one in a ring buffer. */
struct send {
	bool to_ringbuf;
	const struct value *map, *data, *size;
};

/*
 * A register or stack slot that points into memory from a helper, just before instruction @pc of
 * @function.
 */
struct holder {
	const struct code_symbol *function;
	u32 pc;
	s32 place; /* a register number, or a negative offset from the frame pointer */
	const struct value *value;
};

struct flow {
	const struct code *code;
	struct values values;
	VEC(struct send) sends;
	VEC(struct holder) holders;
	struct function_flow {
		bool reached;
		u32 stack_depth; /* the deepest offset below the frame pointer that it uses */
	} * functions;
	s64 steps_left;
};

/*
 * Analyses all functions of @code into @flow. Returns 0, -ENOMEM, or -E2BIG if the analysis would
 * take too long. Call flow__exit() even if this fails.
 */
int flow__follow(struct flow *flow, const struct code *code);
void flow__exit(struct flow *flow);

static inline struct function_flow *flow__of(const struct flow *flow,
					     const struct code_symbol *function)
{
	return &flow->functions[function - flow->code->functions.items];
}

#endif
