/* SPDX-License-Identifier: GPL-2.0-only */
/* The registers that unwinding needs, on each architecture whose recordings can be read. */
#ifndef UTIL_UNWIND_REGISTERS_H
#define UTIL_UNWIND_REGISTERS_H

#include "util/data/sample.h"
#include "util/unwind/cfi-expr.h"

/* Registers are identified by their DWARF numbers. */
struct unwind_arch {
	const char *name;
	int sp, fp;
	int link;		    /* the link register; 0 if calls push the return address */
	int pc;			    /* also the highest register number */
	u64 code_mask;		    /* strips pointer authentication bits from an address */
	u8 perf_regs[CFI_MAX_REGS]; /* each register's bit in sample_regs_user */
};

/* Returns the architecture that uname() calls @name, or NULL if unsupported. "" is this machine. */
const struct unwind_arch *unwind_arch__find(const char *name);
/* Returns a pointer, possibly unaligned, to the user register @reg in @sample, or NULL. */
const void *unwind_arch__place(const struct unwind_arch *arch, const struct sample *sample,
			       int reg);
/* Returns the value of the user register @reg, or 0 if @sample lacks it. */
u64 unwind_arch__register(const struct unwind_arch *arch, const struct sample *sample, int reg);
/* Initializes @state from the registers and stack copy of @sample, which must be of 64-bit code. */
void unwind_arch__load(const struct unwind_arch *arch, const struct sample *sample,
		       struct cfi_state *state);

#endif
