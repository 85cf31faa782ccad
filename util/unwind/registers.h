/* SPDX-License-Identifier: GPL-2.0-only */
/* The registers that unwinding needs, on each architecture whose recordings can be read. */
#ifndef UTIL_UNWIND_REGISTERS_H
#define UTIL_UNWIND_REGISTERS_H

#include "util/data/sample.h"
#include "util/unwind/cfi-expr.h"

/* Registers go by their DWARF numbers. */
struct unwind_arch {
	const char *name;
	int sp, fp;
	int link;		    /* 0 if calls push their return address */
	int pc;			    /* the last */
	u64 code_mask;		    /* leaves out a return address's authentication bits */
	u8 perf_regs[CFI_MAX_REGS]; /* the bit of each in sample_regs_user */
};

/* @name is as uname() gives it, or "" for this machine's. Returns NULL if there is no table. */
const struct unwind_arch *unwind_arch__find(const char *name);
/* Where @sample has the user's register @reg, or NULL. It may be unaligned. */
const void *unwind_arch__place(const struct unwind_arch *arch, const struct sample *sample,
			       int reg);
/* Its value, or 0 if the sample has none. */
u64 unwind_arch__register(const struct unwind_arch *arch, const struct sample *sample, int reg);
/* Starts @state with the registers and the stack of a sample of 64-bit code. */
void unwind_arch__load(const struct unwind_arch *arch, const struct sample *sample,
		       struct cfi_state *state);

#endif
