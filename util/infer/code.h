/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An object's functions as the compiler left them. libbpf's copies will not do: it moves their
 * instructions, and DWARF speaks of the places in the file.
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
	bool is_program;	      /* and not a subprogram */
	const struct bpf_insn *insns; /* of a function */
};

struct code {
	Elf *elf;
	VEC(struct code_symbol) functions;
	VEC(struct code_symbol) data; /* maps and global variables */
	struct hash_map relocations;
};

/* @elf must outlive @code. Gives 0 or -ENOMEM, and leaves out what is damaged. */
int code__read(struct code *code, Elf *elf);
void code__exit(struct code *code);

/* These are for the instruction @pc of @function, and return NULL if there is none. */
const struct code_symbol *code__callee(const struct code *code, const struct code_symbol *function,
				       u32 pc);
/* The map or variable that a 64-bit load gives the address of, and the offset within it. */
const struct code_symbol *code__loaded(const struct code *code, const struct code_symbol *function,
				       u32 pc, s64 *offset);

static inline u32 code_symbol__nr_insns(const struct code_symbol *function)
{
	return function->size / sizeof(struct bpf_insn);
}

#endif
