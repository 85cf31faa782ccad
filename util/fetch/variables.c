// SPDX-License-Identifier: GPL-2.0-only
#include "util/fetch/variables.h"

#include <string.h>

#include "util/fetch/abi.h"

bool scope__find(const struct scope *scope, const char *name, struct variable *variable)
{
	for (size_t i = scope->variables.nr; i--;) {
		if (strcmp(scope->variables.items[i].name, name) == 0) {
			*variable = scope->variables.items[i];
			return true;
		}
	}
	return scope->info && scope__find_static(scope, name, variable);
}

void scope__exit(struct scope *scope)
{
	vec__exit(&scope->variables);
	arena__exit(&scope->names);
}

/*
 * Returns whether a value of @type is passed in general-purpose registers, if it is small enough.
 */
static bool is_all_integers(struct ctype type, int depth)
{
	struct ctype_shape shape = ctype__shape(type);
	struct ctype_member member;

	if (depth == CTYPE_DEPTH_MAX || shape.has_methods)
		return false;
	if (shape.kind == CTYPE_ARRAY)
		return is_all_integers(shape.target, depth + 1);
	if (shape.kind != CTYPE_STRUCT)
		return shape.kind == CTYPE_POINTER ||
		       (shape.kind == CTYPE_INTEGER && shape.size <= 8);
	for (u32 i = 0; type.ops->member(shape.target, i, &member); i++) {
		struct ctype_shape inner = ctype__shape(member.type);

		/* A packed struct with a misaligned member is passed on the stack. */
		if (!is_all_integers(member.type, depth + 1) ||
		    (inner.kind < CTYPE_ARRAY && !member.bit_size && inner.size &&
		     member.bit_offset % (8 * inner.size)))
			return false;
	}
	return shape.size;
}

struct call_layout call_layout__start(struct ctype result)
{
	struct ctype_shape shape = ctype__shape(result);
	struct call_layout layout = {};

	if (shape.kind == CTYPE_STRUCT && host_abi.big_structs_in_memory) {
		layout.registers = shape.size > 16;
		layout.lost = shape.size <= 16 && !is_all_integers(result, 0);
	}
	return layout;
}

static void put_on_stack(struct call_layout *layout, struct variable *param, u64 size)
{
	param->at = (struct probe_fetch){ FETCH_REGISTER, host_abi.sp,
					  .addend = host_abi.stack_args + layout->stack };
	param->in_memory = true;
	layout->stack += roundup(size, 8);
}

void call_layout__next(struct call_layout *layout, struct variable *param)
{
	struct ctype_shape shape = ctype__shape(param->type);
	bool is_float = shape.kind == CTYPE_FLOAT && shape.size <= 8;
	u32 words = DIV_ROUND_UP(shape.size, 8);

	*param = (struct variable){ .name = param->name, .type = param->type, .param = true };
	layout->lost |= !is_float && (!is_all_integers(param->type, 0) ||
				      (words > 2 && !host_abi.big_structs_in_memory));
	if (layout->lost) {
		param->missing = "is passed by rules that are not known here";
	} else if (is_float && layout->floats++ < host_abi.nr_float_args) {
		param->missing = "is in a floating-point register, which a probe cannot read";
	} else if (is_float || words > 2 || layout->registers + words > host_abi.nr_args) {
		put_on_stack(layout, param, shape.size);
		/* On arm64, once an argument finds too few registers, no later one gets any. */
		if (!is_float && !host_abi.big_structs_in_memory)
			layout->registers = host_abi.nr_args;
	} else {
		param->at = (struct probe_fetch){ .base = FETCH_REGISTER,
						  .value = host_abi.args[layout->registers++] };
		param->has_upper = words == 2;
		param->upper = words == 2 ? host_abi.args[layout->registers++] : 0;
	}
}

void variable__place_result(struct variable *result)
{
	struct ctype_shape shape =
		result->type.ops ? ctype__shape(result->type) : (struct ctype_shape){};

	if (!result->type.ops || (shape.size <= 16 && is_all_integers(result->type, 0))) {
		result->at =
			(struct probe_fetch){ .base = FETCH_REGISTER, .value = host_abi.result };
		/* The upper half is returned in DWARF register 1: rdx on x86-64, x1 on arm64. */
		result->has_upper = shape.size > 8;
		result->upper = 1;
	} else if (shape.kind == CTYPE_VOID) {
		result->missing = "does not exist, since the function returns nothing";
	} else {
		result->missing = "is not returned in a register that a probe can read";
	}
}
