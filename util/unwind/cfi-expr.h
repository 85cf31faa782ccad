/* SPDX-License-Identifier: GPL-2.0-only */
/* Evaluates the DWARF expressions in call frame information, on a sample's registers and stack. */
#ifndef UTIL_UNWIND_CFI_EXPR_H
#define UTIL_UNWIND_CFI_EXPR_H

#include <elfutils/libdw.h>
#include <string.h>

#include "util/base/types.h"

#define CFI_MAX_REGS 33

struct cfi_state {
	u64 regs[CFI_MAX_REGS];
	u64 known; /* a bit for each of @regs whose value is known */
	u64 cfa;
	const u8 *stack;
	u64 stack_start;
	u64 stack_size;
	u64 missed; /* the last address that was read outside the stack copy */
};

struct cfi_expr {
	const Dwarf_Op *ops;
	size_t nr;
};

/*
 * Reads the word at @addr from the stack copy. This function and the two below return false if they
 * need memory or a register that the sample does not hold.
 */
static inline bool cfi_state__read(struct cfi_state *state, u64 addr, u64 *value)
{
	u64 at = addr - state->stack_start;

	if (at > state->stack_size || state->stack_size - at < sizeof(*value)) {
		state->missed = addr;
		return false;
	}
	memcpy(value, state->stack + at, sizeof(*value));
	return true;
}

/* Evaluates @expr, from dwarf_frame_cfa(), and stores the canonical frame address in @cfa. */
bool cfi_expr__cfa(const struct cfi_expr *expr, struct cfi_state *state, u64 *cfa);
/* Evaluates @expr, from dwarf_frame_register(), and stores the caller's register in @value. */
bool cfi_expr__register(const struct cfi_expr *expr, struct cfi_state *state, u64 *value);

#endif
