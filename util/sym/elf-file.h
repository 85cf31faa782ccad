/* SPDX-License-Identifier: GPL-2.0-only */
/* An open ELF file: its build ID, its symbols, and where its addresses lie in it. */
#ifndef UTIL_SYM_ELF_FILE_H
#define UTIL_SYM_ELF_FILE_H

#include <gelf.h>

#include "util/base/error.h"
#include "util/sym/build-id.h"

struct elf_file {
	int fd;
	Elf *elf;
	GElf_Ehdr ehdr;
	struct build_id build_id;
};

/* @name lasts as long as the file is open. */
struct elf_symbol {
	const struct elf_file *file; /* whose sections it refers to */
	const char *name;
	GElf_Sym sym;
	bool old_version; /* NAME@VERSION, which only programs linked long ago call */
	u16 version;	  /* its number among the file's, or 0 */
};

typedef int (*elf_symbol_fn)(const struct elf_symbol *symbol, void *arg);

/* Errors name @path. A file that failed to open needs no closing, but takes no harm from it. */
int elf_file__open(struct elf_file *file, const char *path, struct error *err);
void elf_file__close(struct elf_file *file);

/* Its size is 0 if @elf has none, or is NULL. */
struct build_id elf__build_id(Elf *elf);

/* Returns the first section of @type, with its header, or NULL. */
Elf_Scn *elf_file__section_by_type(const struct elf_file *file, u32 type, GElf_Shdr *shdr);
Elf_Scn *elf_file__section_by_name(const struct elf_file *file, const char *name, GElf_Shdr *shdr);
/* It has no .symtab. */
bool elf_file__is_stripped(const struct elf_file *file);
/* It has the interpreter of CPython. */
bool elf_file__is_python(const struct elf_file *file);
/* As opposed to a library. */
bool elf_file__is_program(const struct elf_file *file);
/* An executable segment may hold headers and constants too. */
bool elf_file__is_in_code_section(const struct elf_file *file, u64 addr);

/*
 * Calls @fn for each named symbol defined in @table, SHT_SYMTAB or SHT_DYNSYM, until it returns
 * non-zero. Returns that, or 0.
 */
int elf_file__for_each_symbol(const struct elf_file *file, u32 table, elf_symbol_fn fn, void *arg);

/* Finds the first symbol in @table that is called @name, even if it is undefined. */
bool elf_file__find_symbol(const struct elf_file *file, u32 table, const char *name, GElf_Sym *sym);
/* Finds the value of the first symbol in SHT_SYMTAB that is called @name. */
bool elf_file__symbol_value(const struct elf_file *file, const char *name, u64 *value);

/* The PF_* bits of the segment that holds @addr in the file, or 0. */
u32 elf_file__segment_flags(const struct elf_file *file, u64 addr);
/* Finds where the code at @addr lies in the file. False if no executable segment holds it. */
bool elf_file__code_offset(const struct elf_file *file, u64 addr, u64 *offset);
/* The reverse. */
bool elf_file__code_address(const struct elf_file *file, u64 offset, u64 *addr);

#endif
