/* SPDX-License-Identifier: GPL-2.0-only */
/* Queries on the machine code of an ELF file. All addresses are link-time virtual addresses. */
#ifndef UTIL_CODE_MACHINE_CODE_H
#define UTIL_CODE_MACHINE_CODE_H

#include <elfutils/libdw.h>

#include "util/base/vec.h"
#include "util/code/isa.h"
#include "util/sym/elf-file.h"

/* machine_code__exit() is safe on a zeroed struct. */
struct machine_code {
	const struct elf_file *file;
	const struct isa *isa; /* NULL for an unsupported architecture; nothing is decoded */
	u8 *far_targets;       /* bitmap of branch targets by file offset; built on first use */
	u64 file_size;
	Dwarf_CFI *cfi;
	bool cfi_tried;
};

void machine_code__init(struct machine_code *code, const struct elf_file *file);
void machine_code__exit(struct machine_code *code);

bool machine_code__decode(const struct machine_code *code, u64 addr, struct machine_insn *insn);
/*
 * Returns whether a direct jump or call may target @addr. @before is the address of the preceding
 * instruction. In doubt, returns true.
 */
bool machine_code__is_branch_target(struct machine_code *code, u64 before, u64 addr);
/* Returns whether the function of @size bytes at @addr jumps back to its first instruction. */
bool machine_code__loops_to(const struct machine_code *code, u64 addr, u64 size);
/* Returns the length of the stack check that starts the Go function at @addr, or 0. */
size_t machine_code__go_stack_check(const struct machine_code *code, u64 addr);
bool machine_code__is_in_atomic(const struct machine_code *code, u64 addr);
/* Returns whether the CFI shows that the stack at @addr is not as a call would leave it. */
bool machine_code__is_not_called(struct machine_code *code, u64 addr);

/* The ways out of a function. A zeroed struct is empty. */
struct function_exits {
	VEC(u64) returns; /* addresses of the return instructions */
	VEC(u64) jumps;	  /* targets of the direct jumps that leave the function */
};

/*
 * Adds the exits of the function of @size bytes at @addr to @exits. Returns false if decoding does
 * not end exactly at @size, which means that some of the bytes may be data. Also returns false when
 * out of memory.
 */
bool machine_code__find_exits(const struct machine_code *code, u64 addr, u64 size,
			      struct function_exits *exits);
void function_exits__exit(struct function_exits *exits);

#endif
