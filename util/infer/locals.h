/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads from DWARF the locations of a BPF function's variables, including those of inlined code. */
#ifndef UTIL_INFER_LOCALS_H
#define UTIL_INFER_LOCALS_H

#include "util/infer/code.h"
#include "util/sym/die.h"

#define LOCAL_UNPLACED INT32_MAX

/* One location of a variable. A variable has one struct local for each of its locations. */
struct local {
	Dwarf_Die type;
	s32 place; /* a register, a negative offset from the frame pointer, or LOCAL_UNPLACED */
	u64 size;  /* size of @type */
	u64 start, end;	 /* section offsets of the code in which the location is valid */
	Dwarf_Die scope; /* replaces @start and @end if @in_whole_scope is set */
	bool in_whole_scope;
};

typedef VEC(struct local) locals_t;

/*
 * Appends the variables of @function to @locals. Finds none if @dwarf is NULL. @stack_depth is the
 * deepest offset below the frame pointer that the function is seen to use. Returns 0 or -ENOMEM.
 */
int locals__read(locals_t *locals, Dwarf *dwarf, const struct code_symbol *function,
		 u32 stack_depth);

/* Returns whether the location of @local is valid just before instruction @pc of @function. */
bool local__is_live(struct local *local, const struct code_symbol *function, u32 pc);

#endif
