/* SPDX-License-Identifier: GPL-2.0-only */
/* Where DWARF has the variables of a function, and of all that is inlined in it. */
#ifndef UTIL_INFER_LOCALS_H
#define UTIL_INFER_LOCALS_H

#include "util/infer/code.h"
#include "util/sym/die.h"

#define LOCAL_UNPLACED INT32_MAX

/* A variable has one for each place that it is in. */
struct local {
	Dwarf_Die type;
	s32 place; /* a register, or a negative offset from the frame pointer, or LOCAL_UNPLACED */
	u64 size;  /* of the type */
	u64 start, end;	 /* of the code for which that holds, in its section */
	Dwarf_Die scope; /* which takes the place of those if @in_whole_scope */
	bool in_whole_scope;
};

typedef VEC(struct local) locals_t;

/*
 * Finds none without @dwarf. @stack_depth is the most that the function is seen to take from its
 * frame pointer. Gives 0 or -ENOMEM.
 */
int locals__read(locals_t *locals, Dwarf *dwarf, const struct code_symbol *function,
		 u32 stack_depth);

/* Whether it is in its place before the instruction @pc of its function. */
bool local__is_live(struct local *local, const struct code_symbol *function, u32 pc);

#endif
