/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The files whose code the target has mapped. Each is opened as soon as its MMAP record arrives,
 * because it may be deleted or its container may exit. Its CFI is read only when a stack first
 * passes through it.
 */
#ifndef UTIL_STACKS_CODE_FILES_H
#define UTIL_STACKS_CODE_FILES_H

#include "util/probe/probe-set.h"
#include "util/unwind/cfi-table.h"

struct code_file {
	/* The build ID, or else the device and the inode. */
	struct code_key {
		u64 device, inode;
		struct build_id id;
	} key;
	const struct cfi_rule *only_rule; /* the rule for code that has no file; else NULL */
	bool in_use;			  /* mapped by some task since the last sweep */

	u32 idle_sweeps;
	struct elf_file file, debug;
	struct timespec modified;
	bool table_read, dwarf_read;
	struct cfi_table table;
	Dwarf *dwarf;
	struct hash_map probed; /* cached results of code_file__looks_like_entry(), by offset */
};

struct code_files {
	const struct unwind_arch *arch;
	const struct probe_set *probes;
	VEC(struct code_file *) all;
	void *by_key; /* a tsearch() tree */
	struct code_file anonymous, uprobes_page, vdso;
};

void code_files__init(struct code_files *files, const struct unwind_arch *arch,
		      const struct probe_set *probes);
/*
 * Returns the file of the executable mapping @map, which @files owns, or NULL when out of memory.
 */
struct code_file *code_files__findnew(struct code_files *files,
				      const struct perf_record_mmap2 *map);
/* Closes the files that have not been in use for several sweeps. */
void code_files__sweep(struct code_files *files);
void code_files__exit(struct code_files *files);

/* Returns the unwind rule at the file offset @offset in @code, or NULL when out of memory. */
const struct cfi_rule *code_files__find_rule(const struct code_files *files, struct code_file *code,
					     u64 offset);
/* Returns whether the probed x86-64 instruction at @offset is push %rbp or endbr64. */
bool code_file__looks_like_entry(struct code_file *code, u64 offset);

#endif
