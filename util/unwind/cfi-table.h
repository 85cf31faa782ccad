/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The call frame information (CFI) of one ELF file. For each code address, a rule says how to
 * recover the caller's registers.
 */
#ifndef UTIL_UNWIND_CFI_TABLE_H
#define UTIL_UNWIND_CFI_TABLE_H

#include "util/sym/elf-file.h"
#include "util/unwind/registers.h"

enum cfi_kind {
	CFI_MISSING, /* no CFI: only the frame pointer can find the caller */
	CFI_FOUND,
	CFI_OUTERMOST,
	CFI_UNMAPPED,	  /* no code is mapped at the address */
	CFI_UPROBES_PAGE, /* [uprobes]: the uretprobe trampoline, or a probed instruction */
};

/*
 * The location of the CFA or a saved register. Nearly all need only an offset, not an expression.
 */
struct cfi_place {
	s64 reg;
	s64 offset;
	struct cfi_expr expr; /* used instead of @offset if it is not empty */
};

/* This and struct cfi_place are hash keys, so they have no padding. */
struct cfi_rule {
	enum cfi_kind kind;
	bool signal_frame;
	bool in_python; /* the code is in the file that holds the Python interpreter */
	u8 return_reg;
	u8 nr_saved;
	struct cfi_place cfa;
	const struct cfi_place *saved; /* where each register is saved, relative to the CFA */
};

/* Shared rules that have only a kind. */
extern const struct cfi_rule cfi_missing, cfi_unmapped, cfi_uprobes_page;
/* Returns the rule that holds at the first instruction of any function. */
const struct cfi_rule *cfi_rule__at_entry(const struct unwind_arch *arch);
/* Returns where @rule says that the caller's @reg is saved, or NULL if @reg is unchanged. */
const struct cfi_place *cfi_rule__saved(const struct cfi_rule *rule, int reg);

/* Returns the DWARF that may hold the file's .debug_frame, or NULL. */
typedef Dwarf *(*find_dwarf_fn)(void *arg);

struct cfi_table {
	const struct unwind_arch *arch;
	Dwarf_CFI *eh_frame;
	/* Optional. It is called only for code that .eh_frame does not cover. */
	find_dwarf_fn find_dwarf;
	void *arg;
	VEC(GElf_Phdr) segments;
	VEC(GElf_Shdr) plts;
	u64 entry;	       /* the entry point of a program or ld.so, or 0 */
	u64 sigreturn;	       /* __kernel_rt_sigreturn in arm64's vDSO, or 0 */
	bool is_loader;	       /* the file is ld.so */
	bool is_python;	       /* the caller sets it, before the first lookup */
	struct hash_map rules; /* the rules that were looked up, by file offset */
	/* The rules and their parts. A few hundred serve a whole file. */
	struct hash_map interned;
};

/*
 * Sets up @table for @file. Only the Elf handle of @file must outlive the table. @find_dwarf is
 * called later, with @arg. Returns 0 or -ENOMEM.
 */
int cfi_table__init(struct cfi_table *table, const struct unwind_arch *arch,
		    const struct elf_file *file, find_dwarf_fn find_dwarf, void *arg);
/* Returns the rule for the file offset @offset, which @table owns, or NULL when out of memory. */
const struct cfi_rule *cfi_table__find(struct cfi_table *table, u64 offset);
/* Frees the contents of @table, which may be all zeroes. */
void cfi_table__exit(struct cfi_table *table);

#endif
