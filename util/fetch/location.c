// SPDX-License-Identifier: GPL-2.0-only
#include "util/fetch/location.h"

#include <string.h>

#include "util/fetch/abi.h"
#include "util/sym/die.h"

struct evaluation {
	const struct location_context *context;
	Dwarf_Attribute *attr; /* the attribute that holds the operations */
	struct probe_fetch value;
	bool in_memory;
	bool uses_registers;
	int depth;
};

static bool evaluate(struct evaluation *state, Dwarf_Op *ops, size_t nr);

static bool set_register(struct evaluation *state, u64 number, s64 addend)
{
	state->value = (struct probe_fetch){ FETCH_REGISTER, number, .addend = addend };
	state->uses_registers = true;
	return number < host_abi.ip;
}

static bool set_constant(struct evaluation *state, s64 value)
{
	state->value = (struct probe_fetch){ .base = FETCH_CONSTANT, .value = value };
	return true;
}

static bool set_address(struct evaluation *state, u64 addr)
{
	const struct location_context *context = state->context;

	state->value = (struct probe_fetch){ .base = FETCH_ADDRESS,
					     .value = addr + context->info->bias - context->addr };
	return addr;
}

/* Evaluates the nested expression @ops, and makes its result the current value. */
static bool evaluate_inner(struct evaluation *state, Dwarf_Attribute *attr, Dwarf_Op *ops,
			   size_t nr)
{
	struct evaluation inner = { state->context, attr, .depth = state->depth + 1 };

	if (state->depth > 2 || !evaluate(&inner, ops, nr))
		return false;
	state->value = inner.value;
	state->uses_registers = true;
	return true;
}

static bool set_frame_address(struct evaluation *state)
{
	const struct debuginfo *info = state->context->info;
	u64 pc = state->context->addr - info->bias;
	Dwarf_Frame *frame = NULL;
	Dwarf_Op *ops;
	size_t nr;
	bool found = (dwarf_cfi_addrframe(info->eh_cfi, pc, &frame) == 0 ||
		      dwarf_cfi_addrframe(dwarf_getcfi(info->dwarf), pc, &frame) == 0) &&
		     dwarf_frame_cfa(frame, &ops, &nr) == 0 && evaluate_inner(state, NULL, ops, nr);

	free(frame);
	return found;
}

static bool set_in_frame(struct evaluation *state, s64 offset)
{
	const struct location_context *context = state->context;
	Dwarf_Attribute attr;
	Dwarf_Op *ops;
	size_t nr;

	if (!context->host || !dwarf_attr(&context->host->die, DW_AT_frame_base, &attr) ||
	    dwarf_getlocation_addr(&attr, context->addr - context->info->bias, &ops, &nr, 1) != 1 ||
	    !evaluate_inner(state, &attr, ops, nr))
		return false;
	state->value.addend += offset;
	return true;
}

/* DW_OP_entry_value can be evaluated only at the function's entry itself. */
static bool set_entry_value(struct evaluation *state, Dwarf_Op *op)
{
	const struct location_context *context = state->context;
	Dwarf_Attribute attr;
	Dwarf_Op *ops;
	size_t nr;

	return context->host && context->host->entry == context->addr &&
	       dwarf_getlocation_attr(state->attr, op, &attr) == 0 &&
	       dwarf_getlocation(&attr, &ops, &nr) == 0 && evaluate_inner(state, &attr, ops, nr);
}

static bool set_from_block(struct evaluation *state, const Dwarf_Block *block)
{
	s64 value = 0;

	if (block->length > sizeof(value))
		return false;
	memcpy(&value, block->data, block->length);
	return set_constant(state, value);
}

/* Evaluates the first operation of an expression, which produces the initial value. */
static bool push(struct evaluation *state, Dwarf_Op *op)
{
	Dwarf_Attribute attr;
	Dwarf_Block block;
	Dwarf_Addr addr;

	switch (op->atom) {
	case DW_OP_reg0 ... DW_OP_reg31:
	case DW_OP_regx:
		state->in_memory = false;
		return set_register(
			state, op->atom == DW_OP_regx ? op->number : (u64)(op->atom - DW_OP_reg0),
			0);
	case DW_OP_breg0 ... DW_OP_breg31:
		return set_register(state, op->atom - DW_OP_breg0, op->number);
	case DW_OP_bregx:
		return set_register(state, op->number, op->number2);
	case DW_OP_fbreg:
		return set_in_frame(state, op->number);
	case DW_OP_call_frame_cfa:
		return set_frame_address(state);
	case DW_OP_addr:
		return set_address(state, op->number);
	case DW_OP_addrx:
	case DW_OP_GNU_addr_index:
		return dwarf_getlocation_attr(state->attr, op, &attr) == 0 &&
		       dwarf_formaddr(&attr, &addr) == 0 && set_address(state, addr);
	case DW_OP_lit0 ... DW_OP_lit31:
		return set_constant(state, op->atom - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_consts:
		return set_constant(state, op->number);
	case DW_OP_implicit_value:
		state->in_memory = false;
		return dwarf_getlocation_implicit_value(state->attr, op, &block) == 0 &&
		       set_from_block(state, &block);
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		return set_entry_value(state, op);
	default:
		return false;
	}
}

/* Evaluates a DWARF expression. A probe can only add and dereference, so anything else fails. */
static bool evaluate(struct evaluation *state, Dwarf_Op *ops, size_t nr)
{
	state->in_memory = true;
	if (!nr || !push(state, ops))
		return false;
	for (size_t i = 1; i < nr; i++) {
		if (ops[i].atom == DW_OP_plus_uconst)
			state->value.addend += ops[i].number;
		else if (ops[i].atom == DW_OP_stack_value)
			state->in_memory = false;
		else if (ops[i].atom != DW_OP_deref || !probe_fetch__load(&state->value))
			return false;
	}
	return true;
}

/*
 * Evaluates a location that may be split by DW_OP_piece. Two cases are supported: the first piece
 * covers the whole value, or each of the value's two words is in a register.
 */
static bool evaluate_pieces(struct evaluation *state, Dwarf_Op *ops, size_t nr,
			    struct variable *variable)
{
	struct evaluation upper = *state;
	u64 size = ctype__shape(variable->type).size;
	size_t first = 0;

	while (first < nr && ops[first].atom != DW_OP_piece)
		first++;
	if (!evaluate(state, ops, first))
		return false;
	if (first == nr || ops[first].number >= size)
		return true;
	if (ops[first].number != 8 || state->in_memory)
		return false;
	variable->has_upper = nr >= first + 3 && ops[first + 2].atom == DW_OP_piece &&
			      ops[first + 2].number + 8 >= min(size, (u64)16) &&
			      evaluate(&upper, ops + first + 1, 1) && !upper.in_memory &&
			      upper.value.base == FETCH_REGISTER;
	variable->upper = upper.value.value;
	return true;
}

/* Reads DW_AT_const_value as unsigned. The sign is restored when it is cut to the field's size. */
static bool read_constant(struct evaluation *state)
{
	Dwarf_Block block;
	Dwarf_Word value;

	if (dwarf_formudata(state->attr, &value) == 0)
		return set_constant(state, value);
	return dwarf_formblock(state->attr, &block) == 0 && set_from_block(state, &block);
}

bool location__find(const struct location_context *context, Dwarf_Die *die,
		    struct variable *variable)
{
	Dwarf_Attribute attr;
	struct evaluation state = { .context = context, .attr = &attr };
	bool found = false, everywhere = false;
	Dwarf_Op *ops;
	size_t nr;

	variable->missing = "has been optimised away";
	if (dwarf_attr_integrate(die, DW_AT_location, &attr)) {
		everywhere = dwarf_getlocation(&attr, &ops, &nr) == 0;
		if (dwarf_getlocation_addr(&attr, context->addr - context->info->bias, &ops, &nr,
					   1) == 1 &&
		    nr) {
			variable->missing = "is kept in a way that a probe cannot read";
			found = evaluate_pieces(&state, ops, nr, variable);
		}
	} else if (dwarf_attr_integrate(die, DW_AT_const_value, &attr)) {
		found = read_constant(&state);
	}
	/* A tracefs fetch can add an offset only as part of a dereference. */
	if (found && (state.in_memory || !state.value.addend)) {
		variable->at = state.value;
		variable->in_memory = state.in_memory;
	}
	return everywhere && state.in_memory && state.uses_registers;
}
