// SPDX-License-Identifier: GPL-2.0-only
/* Only the DWARF operations that compilers, linkers and C libraries put in CFI are implemented. */
#include "util/unwind/cfi-expr.h"

#include <dwarf.h>

#define MAX_DEPTH 16

struct operands {
	u64 items[MAX_DEPTH];
	size_t nr;
};

static bool push(struct operands *stack, u64 value)
{
	if (stack->nr == MAX_DEPTH)
		return false;
	stack->items[stack->nr++] = value;
	return true;
}

static bool push_register(struct operands *stack, const struct cfi_state *state, u64 reg,
			  u64 offset)
{
	return reg < CFI_MAX_REGS && (state->known >> reg & 1) &&
	       push(stack, state->regs[reg] + offset);
}

static bool combine(u8 atom, u64 *left, u64 right)
{
	switch (atom) {
	case DW_OP_plus:
		*left += right;
		return true;
	case DW_OP_minus:
		*left -= right;
		return true;
	case DW_OP_mul:
		*left *= right;
		return true;
	case DW_OP_and:
		*left &= right;
		return true;
	case DW_OP_shl:
		*left <<= right % 64;
		return true;
	case DW_OP_ge:
		*left = (s64)*left >= (s64)right;
		return true;
	default:
		return false;
	}
}

static bool run(const Dwarf_Op *op, struct cfi_state *state, struct operands *stack)
{
	u64 *top = stack->nr ? &stack->items[stack->nr - 1] : NULL;

	switch (op->atom) {
	case DW_OP_call_frame_cfa:
		return push(stack, state->cfa);
	case DW_OP_lit0 ... DW_OP_lit31:
		return push(stack, op->atom - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_consts:
		return push(stack, op->number);
	case DW_OP_breg0 ... DW_OP_breg31:
		return push_register(stack, state, op->atom - DW_OP_breg0, op->number);
	case DW_OP_bregx:
		return push_register(stack, state, op->number, op->number2);
	case DW_OP_regx:
		return push_register(stack, state, op->number, 0);
	case DW_OP_plus_uconst:
		return top && combine(DW_OP_plus, top, op->number);
	case DW_OP_deref:
		return top && cfi_state__read(state, *top, top);
	case DW_OP_drop:
		return top && stack->nr--;
	case DW_OP_stack_value:
		return true;
	default:
		return stack->nr >= 2 && stack->nr-- && combine(op->atom, top - 1, *top);
	}
}

bool cfi_expr__cfa(const struct cfi_expr *expr, struct cfi_state *state, u64 *cfa)
{
	struct operands stack;

	stack.nr = 0;
	for (size_t i = 0; i < expr->nr; i++) {
		if (!run(&expr->ops[i], state, &stack))
			return false;
	}
	if (stack.nr)
		*cfa = stack.items[stack.nr - 1];
	return stack.nr;
}

bool cfi_expr__register(const struct cfi_expr *expr, struct cfi_state *state, u64 *value)
{
	u8 last = expr->ops[expr->nr - 1].atom;

	/*
	 * The result is the register's saved address, unless the last operation marks it as a
	 * value.
	 */
	return cfi_expr__cfa(expr, state, value) &&
	       (last == DW_OP_stack_value || last == DW_OP_regx ||
		cfi_state__read(state, *value, value));
}
