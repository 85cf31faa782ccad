/* SPDX-License-Identifier: GPL-2.0-only */
/* An open ELF file: its build ID, sections and symbols, and the file offsets of its addresses. */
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

/* @name is valid as long as the file is open. */
struct elf_symbol {
	const struct elf_file *file; /* the file whose sections @sym refers to */
	const char *name;
	GElf_Sym sym;
	bool old_version; /* not the default version (NAME@VERSION): only old programs link to it */
	u16 version;	  /* the symbol's version index in the file, or 0 */
};

typedef int (*elf_symbol_fn)(const struct elf_symbol *symbol, void *arg);

/*
 * Opens @path. Returns 0, or a negative errno with a message in @err that names @path. After a
 * failure, elf_file__close() is harmless but not needed.
 */
int elf_file__open(struct elf_file *file, const char *path, struct error *err);
void elf_file__close(struct elf_file *file);

/* Returns the build ID of @elf. Its size is 0 if @elf is NULL or has no build ID. */
struct build_id elf__build_id(Elf *elf);

/* Returns the first section of @type and stores its header in @shdr, or returns NULL. */
Elf_Scn *elf_file__section_by_type(const struct elf_file *file, u32 type, GElf_Shdr *shdr);
Elf_Scn *elf_file__section_by_name(const struct elf_file *file, const char *name, GElf_Shdr *shdr);
/* Whether @file has no .symtab. */
bool elf_file__is_stripped(const struct elf_file *file);
/* Whether @file contains the CPython interpreter. */
bool elf_file__is_python(const struct elf_file *file);
/* Whether @file is an executable rather than a shared library. */
bool elf_file__is_program(const struct elf_file *file);
/* Whether @file is glibc's ld.so. */
bool elf_file__is_loader(const struct elf_file *file);
/* Stores the value of the first entry with @tag in the dynamic section. Returns false if none. */
bool elf_file__dynamic(const struct elf_file *file, s64 tag, u64 *value);
/*
 * Whether @addr is in an executable section. This is stricter than checking the segment, since an
 * executable segment may also hold headers and constants.
 */
bool elf_file__is_in_code_section(const struct elf_file *file, u64 addr);

/*
 * Calls @fn for each named symbol that is defined in @table, which is SHT_SYMTAB or SHT_DYNSYM.
 * Stops when @fn returns non-zero, and returns that value. Otherwise returns 0.
 */
int elf_file__for_each_symbol(const struct elf_file *file, u32 table, elf_symbol_fn fn, void *arg);

/* Finds the first symbol in @table that is called @name, even if it is undefined. */
bool elf_file__find_symbol(const struct elf_file *file, u32 table, const char *name, GElf_Sym *sym);
/* Finds the value of the first symbol in SHT_SYMTAB that is called @name. */
bool elf_file__symbol_value(const struct elf_file *file, const char *name, u64 *value);

/* Returns the PF_* flags of the PT_LOAD segment whose file contents include @addr, or 0. */
u32 elf_file__segment_flags(const struct elf_file *file, u64 addr);
/* Converts @addr to a file @offset. Returns false if no executable segment contains @addr. */
bool elf_file__code_offset(const struct elf_file *file, u64 addr, u64 *offset);
/* Converts a file @offset to @addr. Returns false if no executable segment contains @offset. */
bool elf_file__code_address(const struct elf_file *file, u64 offset, u64 *addr);

#endif
