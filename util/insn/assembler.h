/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds BPF code from the kernel's instruction macros. A zeroed struct assembly is empty. */
#ifndef UTIL_INSN_ASSEMBLER_H
#define UTIL_INSN_ASSEMBLER_H

#include <linux/filter.h>

#include "util/base/vec.h"

struct assembly {
	VEC(struct bpf_insn) insns;
	bool failed;   /* out of memory */
	bool too_long; /* a jump's distance does not fit in its 16-bit offset */
};

/* Appends instructions to @as, and returns the index of the last one. */
#define assemble(as, ...)                                         \
	({                                                        \
		const struct bpf_insn insns_[] = { __VA_ARGS__ }; \
		assembly__add(as, insns_, ARRAY_SIZE(insns_));    \
	})

#define BPF_STACK_ADDRESS(reg, place) \
	BPF_MOV64_REG(reg, BPF_REG_10), BPF_ALU64_IMM(BPF_ADD, reg, place)

size_t assembly__add(struct assembly *as, const struct bpf_insn *insns, size_t nr);
/* Points the jump at index @from to the next instruction that will be added. */
void assembly__land(struct assembly *as, size_t from);
void assembly__exit(struct assembly *as);

#endif
