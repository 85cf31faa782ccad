/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A table for looking up symbols by address. A zeroed struct symtab is empty. Add symbols, call
 * symtab__sort(), then look them up.
 */
#ifndef UTIL_SYM_SYMTAB_H
#define UTIL_SYM_SYMTAB_H

#include "util/base/arena.h"
#include "util/base/vec.h"
#include "util/sym/elf-file.h"

struct symbol {
	u64 start;
	/* 0 if unknown: the symbol then extends to the next one, by at most @reach bytes. */
	u64 size;
	const char *name;
	const void *priv; /* for the table's user, and NULL at first */
	u32 reach;
	u32 order : 27;	   /* how many symbols were added before this one */
	u32 outranked : 1; /* a lookup has found an alias that is always preferred */
	u32 binding : 4;
};

struct symtab {
	VEC(struct symbol) symbols;
	struct arena names;
	/*
	 * An index that symtab__sort() makes: from @base up, the addresses are cut into buckets of
	 * 2^@shift bytes. For each, and for the end, @buckets has the index of its first symbol.
	 */
	u32 *buckets;
	size_t nr_buckets;
	u64 base;
	int shift;
	/*
	 * Where symbols overlap, the one added last wins. This is for JIT compilers, which reuse
	 * memory. Every symbol must then have a size. symtab__sort() sets each symbol's @reach to
	 * the distance from its start to the furthest end of it or of any symbol before it.
	 */
	bool newest_wins;
	/*
	 * If not 0, only the first @nr_current symbols added are current. A later symbol is found
	 * only at addresses that no current symbol covers.
	 */
	u32 nr_current;
};

/* Adds @symbol, with a copy of its name. Each symtab__add*() function returns 0 or -ENOMEM. */
int symtab__add(struct symtab *symtab, struct symbol symbol);
/* Adds the functions, objects and labels of @table, SHT_SYMTAB or SHT_DYNSYM. */
int symtab__add_elf(struct symtab *symtab, const struct elf_file *file, u32 table);
/* Adds a symbol NAME@plt for each PLT stub of @file. */
int symtab__add_plt(struct symtab *symtab, const struct elf_file *file);
/*
 * Adds all symbols of @file: .symtab, .dynsym and the PLT stubs. If @file is stripped, stripped.h
 * supplies the symbols in place of .symtab. @debug is the debug file, and may be closed.
 */
int symtab__add_binary(struct symtab *symtab, const struct elf_file *file,
		       const struct elf_file *debug);

void symtab__sort(struct symtab *symtab);
/* Returns the symbol that contains @addr, or NULL. Among aliases, picks the one that perf shows. */
struct symbol *symtab__find(struct symtab *symtab, u64 addr);
void symtab__exit(struct symtab *symtab);

#endif
