/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads a BPF object's functions from its ELF file, as the compiler emitted them. libbpf's copies
 * are not usable: libbpf moves instructions, while DWARF refers to their offsets in the file.
 */
#ifndef UTIL_INFER_CODE_H
#define UTIL_INFER_CODE_H

#include <gelf.h>
#include <linux/bpf.h>

#include "util/base/hash-map.h"
#include "util/base/vec.h"

struct code_symbol {
	const char *name;
	u32 section;
	u64 offset, size;	      /* in bytes */
	bool is_program;	      /* a BPF program, as opposed to a subprogram in .text */
	const struct bpf_insn *insns; /* for a function only */
};

struct code {
	Elf *elf;
	VEC(struct code_symbol) functions;
	VEC(struct code_symbol) data; /* maps and global variables */
	struct hash_map relocations;
};

/*
 * Reads the symbols and relocations of @elf, which must outlive @code. Skips any that are damaged.
 * Returns 0 or -ENOMEM.
 */
int code__read(struct code *code, Elf *elf);
void code__exit(struct code *code);

/* Returns the function that the call at instruction @pc of @function calls, or NULL. */
const struct code_symbol *code__callee(const struct code *code, const struct code_symbol *function,
				       u32 pc);
/*
 * Returns the map or variable whose address the 64-bit load at instruction @pc of @function loads,
 * or NULL. Sets *@offset to the offset within it.
 */
const struct code_symbol *code__loaded(const struct code *code, const struct code_symbol *function,
				       u32 pc, s64 *offset);

static inline u32 code_symbol__nr_insns(const struct code_symbol *function)
{
	return function->size / sizeof(struct bpf_insn);
}

#endif
