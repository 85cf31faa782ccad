/* SPDX-License-Identifier: GPL-2.0-only */
/* The interface to an instruction set, with only what placing a uprobe needs. */
#ifndef UTIL_CODE_ISA_H
#define UTIL_CODE_ISA_H

#include "util/base/types.h"

#define MACHINE_INSN_MAX 15
#define NO_REGISTER	 (-1)

/* How arch_uprobe_analyze_insn() treats an instruction, across all kernels since 5.10. */
enum uprobe_verdict {
	UPROBE_WORKS,
	UPROBE_UNSURE,	/* an older kernel may not be able to decode it */
	UPROBE_REFUSED, /* the error is reported only if the file is already mapped */
	UPROBE_HARMS,	/* the kernel accepts the probe, but executes the instruction wrongly */
};

struct machine_insn {
	u8 len;
	bool is_nop;
	bool starts_frame; /* sets up a frame, as push does, so it is not the top of a loop */
	bool returns;
	bool jumps;   /* a direct jump, conditional or not; false for a call */
	s64 distance; /* from the start of the instruction to the jump's target */

	enum uprobe_verdict verdict;
	const char *why; /* the reason for any verdict other than UPROBE_WORKS */
	u32 opcode;	 /* a key: instructions with equal keys get the same verdict */

	/*
	 * The number of bytes that a probe can move forward and still fire equally often, provided
	 * that nothing jumps to the new address; or 0 if it cannot move. The skipped code changes
	 * only flags, vector registers, and what @writes_memory and @writes say.
	 */
	u8 pass;
	bool writes_memory;
	s8 writes;     /* DWARF number of the register written, or NO_REGISTER */
	bool reads_it; /* the instruction also reads that register's old value */
};

struct isa {
	u8 align;
	u64 return_registers; /* bitmask of registers that a return probe needs unchanged */
	u64 scratch;	      /* bitmask of registers that pass no argument to a C function */

	/* Decodes the instruction in the @size bytes at @code. Returns false if it cannot. */
	bool (*decode)(const u8 *code, size_t size, struct machine_insn *insn);
	/*
	 * Returns whether @code could start a long jump or a call, and sets *@distance to its
	 * target. This is a quick test that may give false positives.
	 */
	bool (*may_branch_far)(const u8 *code, size_t size, s64 *distance);
	/* Optional: returns the length of the stack check that starts a Go function, or 0. */
	size_t (*go_stack_check)(const u8 *code, size_t size);
	/*
	 * Optional: returns whether a trap after @code would make an atomic sequence retry for
	 * ever.
	 */
	bool (*ends_in_atomic)(const u8 *code, size_t size);

	/* On entry to a called function, the CFA is DWARF register @sp plus @cfa_offset. */
	u8 sp, cfa_offset;
};

extern const struct isa x86_64_isa, i386_isa, arm64_isa;

#endif
