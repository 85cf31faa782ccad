/* SPDX-License-Identifier: GPL-2.0-only */
/* The machine code of an ELF file. All places in it are addresses, as linked. */
#ifndef UTIL_CODE_MACHINE_CODE_H
#define UTIL_CODE_MACHINE_CODE_H

#include <elfutils/libdw.h>

#include "util/base/vec.h"
#include "util/code/isa.h"
#include "util/sym/elf-file.h"

/* All zeroes has nothing to free. */
struct machine_code {
	const struct elf_file *file;
	const struct isa *isa; /* NULL for another architecture, on which nothing below works */
	u8 *far_targets;       /* a bit for each byte of the file; made when first needed */
	u64 file_size;
	Dwarf_CFI *cfi;
	bool cfi_tried;
};

void machine_code__init(struct machine_code *code, const struct elf_file *file);
void machine_code__exit(struct machine_code *code);

bool machine_code__decode(const struct machine_code *code, u64 addr, struct machine_insn *insn);
/* Whether a direct jump or call may lead to @addr, which follows the instruction at @before. */
bool machine_code__is_branch_target(struct machine_code *code, u64 before, u64 addr);
/* Whether the @size bytes from @addr on hold a jump back to it. */
bool machine_code__loops_to(const struct machine_code *code, u64 addr, u64 size);
/* The length of the stack check that the Go function at @addr starts with, or 0. */
size_t machine_code__go_stack_check(const struct machine_code *code, u64 addr);
bool machine_code__is_in_atomic(const struct machine_code *code, u64 addr);
/* Whether the unwinding tables show that the stack at @addr is not as a call leaves it. */
bool machine_code__is_not_called(struct machine_code *code, u64 addr);

/* All zeroes is none. */
struct function_exits {
	VEC(u64) returns; /* where those instructions are */
	VEC(u64) jumps;	  /* where the direct ones lead that leave the function */
};

/*
 * Adds those of the function of @size bytes at @addr. False if its instructions do not fill exactly
 * that, so that some of them may be data, or when out of memory.
 */
bool machine_code__find_exits(const struct machine_code *code, u64 addr, u64 size,
			      struct function_exits *exits);
void function_exits__exit(struct function_exits *exits);

#endif
