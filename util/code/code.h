/* SPDX-License-Identifier: GPL-2.0-only */
/* The machine code of an ELF file. All places in it are addresses, as linked. */
#ifndef UTIL_CODE_CODE_H
#define UTIL_CODE_CODE_H

#include <elfutils/libdw.h>

#include "util/code/isa.h"
#include "util/sym/elf-file.h"

/* All zeroes has nothing to free. */
struct code {
	const struct elf_file *file;
	const struct isa *isa; /* NULL for another architecture, on which nothing below works */
	u8 *far_targets;       /* a bit for each byte of the file; made when first needed */
	u64 file_size;
	Dwarf_CFI *cfi;
	bool cfi_tried;
};

void code__init(struct code *code, const struct elf_file *file);
void code__exit(struct code *code);

bool code__decode(const struct code *code, u64 addr, struct machine_insn *insn);
/* Whether a direct jump or call may lead to @addr, which follows the instruction at @before. */
bool code__is_branch_target(struct code *code, u64 before, u64 addr);
/* Whether the @size bytes from @addr on hold a jump back to it. */
bool code__loops_to(const struct code *code, u64 addr, u64 size);
/* The length of the stack check that the Go function at @addr starts with, or 0. */
size_t code__go_stack_check(const struct code *code, u64 addr);
bool code__is_in_atomic(const struct code *code, u64 addr);
/* Whether the unwinding tables show that the stack at @addr is not as a call leaves it. */
bool code__is_not_called(struct code *code, u64 addr);

#endif
