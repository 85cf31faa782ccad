// SPDX-License-Identifier: GPL-2.0-only
#include "util/infer/locals.h"

#define SCOPES_DEPTH_MAX 64
/* Larger than any stack frame that the kernel accepts. */
#define FRAME_MAX 4096

struct reading {
	locals_t *locals;
	locals_t from_bottom; /* locals whose offsets count up from the frame's lowest address */
};

/*
 * Finds the DIE of @function. The DWARF is not relocated, since relocations would only add a
 * section's start. Its addresses are therefore offsets within a section, and the name is needed to
 * tell apart functions in different sections.
 */
static bool find_function(Dwarf *dwarf, const struct code_symbol *function, Dwarf_Die *found)
{
	Dwarf_CU *cu = NULL;
	int matches = 0;
	Dwarf_Die unit;

	while (dwarf && !dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &unit, NULL) && unit.addr) {
		die__for_each_child(die, &unit) {
			Dwarf_Addr start;

			if (dwarf_tag(die) == DW_TAG_subprogram && !dwarf_lowpc(die, &start) &&
			    start == function->offset && die__is_named(die, function->name)) {
				*found = *die;
				matches++;
			}
		}
	}
	return matches == 1;
}

static int add_place(struct reading *reading, struct local *local, const Dwarf_Op *op)
{
	const s64 offset = op->number;

	if (op->atom >= DW_OP_reg0 && op->atom < DW_OP_reg10) {
		local->place = op->atom - DW_OP_reg0;
		return vec__append(reading->locals, *local);
	}
	if ((op->atom != DW_OP_fbreg && op->atom != DW_OP_breg10) || offset < -FRAME_MAX ||
	    offset > FRAME_MAX || local->size > FRAME_MAX)
		return 0;
	local->place = offset;
	return vec__append(offset < 0 ? reading->locals : &reading->from_bottom, *local);
}

static int add_variable(struct reading *reading, Dwarf_Die *variable, const Dwarf_Die *scope)
{
	struct local local = { .place = LOCAL_UNPLACED, .scope = *scope };
	Dwarf_Attribute location;
	ptrdiff_t next = 0;
	Dwarf_Addr base;
	Dwarf_Op *ops;
	size_t nr;

	if (!die__follow(variable, DW_AT_type, &local.type) ||
	    dwarf_aggregate_size(&local.type, &local.size))
		return 0;
	if (!dwarf_attr(variable, DW_AT_location, &location))
		return vec__append(reading->locals, local);
	while ((next = dwarf_getlocations(&location, next, &base, &local.start, &local.end, &ops,
					  &nr)) > 0) {
		local.in_whole_scope = local.end == UINT64_MAX;
		if (nr == 1 && add_place(reading, &local, ops))
			return -ENOMEM;
	}
	return 0;
}

static int add_scope(struct reading *reading, Dwarf_Die *scope, int depth)
{
	int ret = 0;

	die__for_each_child(die, scope) {
		const int tag = dwarf_tag(die);

		if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
			ret = add_variable(reading, die, scope);
		else if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
			 depth < SCOPES_DEPTH_MAX)
			ret = add_scope(reading, die, depth + 1);
		if (ret)
			break;
	}
	return ret;
}

int locals__read(locals_t *locals, Dwarf *dwarf, const struct code_symbol *function,
		 u32 stack_depth)
{
	struct reading reading = { .locals = locals };
	u64 frame_size = stack_depth;
	Dwarf_Die die;
	int ret = find_function(dwarf, function, &die) ? add_scope(&reading, &die, 0) : 0;

	/*
	 * Clang declares the frame pointer as the base, but counts offsets from the bottom of the
	 * frame, and records the frame's size nowhere. So derive the size: the frame covers every
	 * slot that is used and every variable that is declared.
	 */
	vec__for_each(local, &reading.from_bottom)
		frame_size = max(frame_size, local->place + local->size);
	vec__for_each(local, &reading.from_bottom) {
		local->place -= round_up(frame_size, sizeof(u64));
		if (!ret && local->place < 0)
			ret = vec__append(locals, *local);
	}
	vec__exit(&reading.from_bottom);
	return ret;
}

bool local__is_live(struct local *local, const struct code_symbol *function, u32 pc)
{
	const u64 addr = function->offset + pc * sizeof(struct bpf_insn);

	if (local->in_whole_scope)
		return dwarf_haspc(&local->scope, addr) == 1;
	return addr >= local->start && addr < local->end;
}
