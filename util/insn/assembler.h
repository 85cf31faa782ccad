/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds BPF code from the kernel's macros for instructions. All zeroes is an empty program. */
#ifndef UTIL_INSN_ASSEMBLER_H
#define UTIL_INSN_ASSEMBLER_H

#include <linux/filter.h>

#include "util/base/vec.h"

struct assembly {
	VEC(struct bpf_insn) insns;
	bool failed;   /* for lack of memory */
	bool too_long; /* for one of its jumps */
};

/* Adds instructions, and gives the index of the last. */
#define assemble(as, ...)                                         \
	({                                                        \
		const struct bpf_insn insns_[] = { __VA_ARGS__ }; \
		assembly__add(as, insns_, ARRAY_SIZE(insns_));    \
	})

#define BPF_STACK_ADDRESS(reg, place) \
	BPF_MOV64_REG(reg, BPF_REG_10), BPF_ALU64_IMM(BPF_ADD, reg, place)

size_t assembly__add(struct assembly *as, const struct bpf_insn *insns, size_t nr);
/* Makes the jump at @from lead to the next instruction that is added. */
void assembly__land(struct assembly *as, size_t from);
void assembly__exit(struct assembly *as);

#endif
