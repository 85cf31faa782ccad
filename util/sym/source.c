// SPDX-License-Identifier: GPL-2.0-only
/*
 * This file keeps its own address indexes of units and of functions. dwarf_addrdie() needs
 * .debug_aranges, which clang omits, and dwarf_getscopes() walks a whole unit for each address.
 */
#include "util/sym/source.h"

#include <dwarf.h>

#include "util/sym/die.h"
#include "util/sym/dwarf-file.h"

#define MAX_DIE_DEPTH 128

static int add_ranges(code_ranges *ranges, Dwarf_Die *die)
{
	Dwarf_Addr base, start, end;
	ptrdiff_t at = 0;

	while ((at = dwarf_ranges(die, at, &base, &start, &end)) > 0) {
		/* The linker gives discarded code the address 0. */
		if (start && start < end &&
		    vec__append(ranges, ((struct code_range){ start, end, *die })))
			return -ENOMEM;
	}
	return 0;
}

static int compare_ranges(const void *left, const void *right)
{
	const struct code_range *a = left, *b = right;

	return COMPARE(a->start, b->start);
}

static int locate_address(const void *key, const void *item)
{
	const struct code_range *range = item;
	u64 addr = *(const u64 *)key;

	return (addr >= range->end) - (addr < range->start);
}

static Dwarf_Die *find_range(const code_ranges *ranges, u64 addr)
{
	struct code_range *range = ranges->nr ? bsearch(&addr, ranges->items, ranges->nr,
							sizeof(*range), locate_address) :
						NULL;

	return range ? &range->die : NULL;
}

static int index_units(struct source *source)
{
	source->indexed = true;
	for (struct unit_cursor unit = {}; dwarf_file__next_skeleton(source->dwarf, &unit);) {
		if (unit.die.addr && add_ranges(&source->units, &unit.die))
			return -ENOMEM;
	}
	vec__sort(&source->units, compare_ranges);
	return 0;
}

static int index_functions(code_ranges *functions, Dwarf_Die *parent, int depth)
{
	if (depth > MAX_DIE_DEPTH)
		return 0;
	die__for_each_child(die, parent) {
		int tag = dwarf_tag(die);

		if (tag == DW_TAG_subprogram && add_ranges(functions, die))
			return -ENOMEM;
		if (tag != DW_TAG_inlined_subroutine && index_functions(functions, die, depth + 1))
			return -ENOMEM;
	}
	return 0;
}

static const code_ranges *functions_of(struct source *source, Dwarf_Die *unit)
{
	Dwarf_Off offset = dwarf_dieoffset(unit);
	bool added;
	code_ranges *functions = hash_map__findnew(&source->functions, &offset, sizeof(offset),
						   sizeof(*functions), &added);

	if (added) {
		struct unit_cursor whole = { .cu = unit->cu, .die = *unit };

		unit_cursor__enter_split(&whole);
		if (whole.lacks_split && !source->warned)
			unit_cursor__warn(&whole, source->title);
		source->warned |= whole.lacks_split;
		if (index_functions(functions, &whole.die, 0))
			return NULL;
		vec__sort(functions, compare_ranges);
	}
	return functions;
}

/* Moves @scope to its child block or inlined call that contains @addr, or returns false. */
static bool enter_scope(Dwarf_Die *scope, u64 addr)
{
	for (int end = dwarf_child(scope, scope); !end; end = dwarf_siblingof(scope, scope)) {
		int tag = dwarf_tag(scope);

		if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
		    dwarf_haspc(scope, addr) > 0)
			return true;
	}
	return false;
}

static const char *function_name(Dwarf_Die *die)
{
	const char *name = die__linkage_name(die) ?: dwarf_diename(die);

	return name ?: "??";
}

/* @unit may be a skeleton unit: a split unit uses the same file numbers as its skeleton. */
static void find_call_site(Dwarf_Die *unit, Dwarf_Die *call, struct source_frame *caller)
{
	Dwarf_Word file, line;
	Dwarf_Attribute attr;
	Dwarf_Files *files;

	if (dwarf_formudata(dwarf_attr(call, DW_AT_call_file, &attr), &file) == 0 &&
	    dwarf_formudata(dwarf_attr(call, DW_AT_call_line, &attr), &line) == 0 &&
	    dwarf_getsrcfiles(unit, &files, NULL) == 0) {
		caller->file = dwarf_filesrc(files, file, NULL, NULL);
		caller->line = line;
	}
}

int source__frames(struct source *source, u64 addr, struct source_frame frames[SOURCE_MAX_FRAMES])
{
	struct source_frame found[SOURCE_MAX_FRAMES]; /* outermost first */
	const code_ranges *functions;
	Dwarf_Die *unit, *function;
	Dwarf_Line *line;
	int nr = 1;

	if (!source->indexed && index_units(source))
		return -ENOMEM;
	unit = find_range(&source->units, addr);
	if (!unit)
		return 0;
	functions = functions_of(source, unit);
	if (!functions)
		return -ENOMEM;
	found[0] = (struct source_frame){};
	function = find_range(functions, addr);
	for (Dwarf_Die scope = *(function ?: unit);
	     nr < SOURCE_MAX_FRAMES && enter_scope(&scope, addr);) {
		if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine)
			continue;
		find_call_site(unit, &scope, &found[nr - 1]);
		found[nr++] = (struct source_frame){ .function = function_name(&scope) };
	}
	line = dwarf_getsrc_die(unit, addr);
	if (line && dwarf_lineno(line, &found[nr - 1].line) == 0)
		found[nr - 1].file = dwarf_linesrc(line, NULL, NULL);
	for (int i = 0; i < nr; i++)
		frames[i] = found[nr - 1 - i];
	return nr;
}

void source__exit(struct source *source)
{
	hash_map__for_each(code_ranges, functions, &source->functions)
		vec__exit(functions);
	hash_map__exit(&source->functions);
	vec__exit(&source->units);
}
