/* SPDX-License-Identifier: GPL-2.0-only */
/* The rules that lead from each place in one file's code to its caller. */
#ifndef UTIL_UNWIND_CFI_TABLE_H
#define UTIL_UNWIND_CFI_TABLE_H

#include "util/sym/elf-file.h"
#include "util/unwind/registers.h"

enum cfi_kind {
	CFI_MISSING, /* so only a frame pointer can lead on */
	CFI_FOUND,
	CFI_OUTERMOST,
	CFI_UNMAPPED,	  /* there is no code at all */
	CFI_UPROBES_PAGE, /* the kernel's: a return probe's trampoline, or a probed instruction */
};

/* Nearly every place is a register plus an offset, which needs no expression. */
struct cfi_place {
	int reg;
	s64 offset;
	struct cfi_expr expr; /* if it has operations, in place of @offset */
};

struct cfi_rule {
	enum cfi_kind kind;
	bool signal_frame;
	bool in_python; /* in the file that has its interpreter */
	int return_reg;
	struct cfi_place cfa;
	int nr_saved;
	const struct cfi_place *saved; /* of each register, from the CFA */
};

/* The rules that are no more than their kind. */
extern const struct cfi_rule cfi_missing, cfi_unmapped, cfi_uprobes_page;
/* The rule at any function's first instruction. */
const struct cfi_rule *cfi_rule__at_entry(const struct unwind_arch *arch);
/* Where the caller's @reg is saved, or NULL if it is unchanged. */
const struct cfi_place *cfi_rule__saved(const struct cfi_rule *rule, int reg);

/* Gives the DWARF that may have the file's .debug_frame, or NULL. */
typedef Dwarf *(*find_dwarf_fn)(void *arg);

struct cfi_table {
	const struct unwind_arch *arch;
	Dwarf_CFI *eh_frame;
	find_dwarf_fn find_dwarf; /* is called only for code that .eh_frame lacks */
	void *arg;
	VEC(GElf_Phdr) segments;
	VEC(GElf_Shdr) plts;
	u64 entry;     /* where a process starts, or 0 */
	u64 sigreturn; /* in arm64's vDSO, or 0 */
	bool is_python;
	struct hash_map rules; /* by offset */
	struct arena arena;
};

/* Reads all that it needs of @file, whose Elf must outlast the table. Gives 0 or -ENOMEM. */
int cfi_table__init(struct cfi_table *table, const struct unwind_arch *arch,
		    const struct elf_file *file, find_dwarf_fn find_dwarf, void *arg);
/* For the code at @offset in the file. Returns NULL when out of memory. */
const struct cfi_rule *cfi_table__find(struct cfi_table *table, u64 offset);
/* Accepts all zeroes. */
void cfi_table__exit(struct cfi_table *table);

#endif
