/* SPDX-License-Identifier: GPL-2.0-only */
/* Instruction sets, as far as placing a uprobe needs them. */
#ifndef UTIL_CODE_ISA_H
#define UTIL_CODE_ISA_H

#include "util/base/types.h"

#define MACHINE_INSN_MAX 15
#define NO_REGISTER	 (-1)

/* What arch_uprobe_analyze_insn() makes of an instruction, in any of the kernels since 5.10. */
enum uprobe_verdict {
	UPROBE_WORKS,
	UPROBE_UNSURE,	/* an older kernel may not know it */
	UPROBE_REFUSED, /* it says so only to a process that has the file mapped */
	UPROBE_HARMS,	/* it takes the probe, and then runs the instruction wrongly */
};

struct machine_insn {
	u8 len;
	bool is_nop;
	bool starts_frame; /* as a push does, and no loop */
	bool returns;
	bool jumps;   /* directly, and perhaps on a condition; a call does not */
	s64 distance; /* of its target, from its own start */

	enum uprobe_verdict verdict;
	const char *why; /* unless it works */
	u32 opcode;	 /* instructions that share this share their verdict too */

	/*
	 * How many bytes further on a probe fires just as often, if nothing jumps there; or 0. By
	 * then only flags, vector registers and what follows here have changed.
	 */
	u8 pass;
	bool writes_memory;
	s8 writes;     /* the DWARF number of a register, or NO_REGISTER */
	bool reads_it; /* so what the register held matters to the code */
};

struct isa {
	u8 align;
	u64 return_registers; /* a bit for each that a return probe needs as the call left it */
	u64 scratch;	      /* a bit for each register that passes nothing into a C function */

	/* False if the @size bytes at @code start with no instruction that it knows. */
	bool (*decode)(const u8 *code, size_t size, struct machine_insn *insn);
	/* Whether they could start a long jump or a call. This is quick, and errs towards true. */
	bool (*may_branch_far)(const u8 *code, size_t size, s64 *distance);
	/* Optional: the length of the stack check with which a Go function starts, or 0. */
	size_t (*go_stack_check)(const u8 *code, size_t size);
	/* Optional: whether a trap after these bytes would make an atomic sequence fail for ever.
	 */
	bool (*ends_in_atomic)(const u8 *code, size_t size);

	/* Where the call frame address lies on entry to a function that was called. */
	u8 sp, cfa_offset;
};

extern const struct isa x86_64_isa, i386_isa, arm64_isa;

#endif
