/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The files whose code the target has mapped. Each is opened as soon as its map is reported, since
 * it may be deleted or its container may end, and is read when a stack first passes through it.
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
	const struct cfi_rule *only_rule; /* for code that is in no file; or NULL */
	bool in_use;			  /* since the last sweep */

	u32 idle_sweeps;
	struct elf_file file, debug;
	struct timespec modified;
	bool table_read, dwarf_read;
	struct cfi_table table;
	Dwarf *dwarf;
	struct hash_map probed; /* what code_file__looks_like_entry() has found, by offset */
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
/* For a map of code. Returns NULL when out of memory. */
struct code_file *code_files__findnew(struct code_files *files,
				      const struct perf_record_mmap2 *map);
/* Closes those that have not been in use for several sweeps. */
void code_files__sweep(struct code_files *files);
void code_files__exit(struct code_files *files);

/* Returns NULL when out of memory. */
const struct cfi_rule *code_files__find_rule(const struct code_files *files, struct code_file *code,
					     u64 offset);
/* Whether the x86-64 instruction at @offset, which a uprobe is on, is push %rbp or endbr64. */
bool code_file__looks_like_entry(struct code_file *code, u64 offset);

#endif
