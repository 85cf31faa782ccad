/* SPDX-License-Identifier: GPL-2.0-only */
/* Symbols by address. All zeroes is an empty table: add to it, sort it, then look up. */
#ifndef UTIL_SYM_SYMTAB_H
#define UTIL_SYM_SYMTAB_H

#include "util/base/arena.h"
#include "util/base/vec.h"
#include "util/sym/elf-file.h"

struct symbol {
	u64 start;
	u64 size; /* 0 if it is not known: the symbol then reaches to the next, or to @reach */
	const char *name;
	u32 reach;
	u32 order : 28; /* in which it was added */
	u32 binding : 4;
};

struct symtab {
	VEC(struct symbol) symbols;
	struct arena names;
	/*
	 * Among symbols that overlap, since a JIT reuses memory. Each then has a size, and sorting
	 * sets its @reach to how far it or any symbol before it goes.
	 */
	bool newest_wins;
	u32 nr_current; /* if not 0: those added after so many count only where no other does */
};

/* These give 0 or -ENOMEM. The name is copied. */
int symtab__add(struct symtab *symtab, struct symbol symbol);
/* Adds the functions, objects and labels of @table, SHT_SYMTAB or SHT_DYNSYM. */
int symtab__add_elf(struct symtab *symtab, const struct elf_file *file, u32 table);
/* Adds NAME@plt for each stub through which @file calls other files. */
int symtab__add_plt(struct symtab *symtab, const struct elf_file *file);
/* Adds all of those, and what was stripped. @debug is its debug file, or closed. */
int symtab__add_binary(struct symtab *symtab, const struct elf_file *file,
		       const struct elf_file *debug);

void symtab__sort(struct symtab *symtab);
/* Of several names for one address, returns the one that perf shows. */
const struct symbol *symtab__find(const struct symtab *symtab, u64 addr);
void symtab__exit(struct symtab *symtab);

#endif
