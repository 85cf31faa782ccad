/* SPDX-License-Identifier: GPL-2.0-only */
/* The names of one process's JIT code: from the recording, or else from the JIT's own files. */
#ifndef UTIL_NAMES_JIT_CODE_H
#define UTIL_NAMES_JIT_CODE_H

#include "util/names/symbol-conf.h"
#include "util/sym/jit.h"
#include "util/sym/symtab.h"

/* All zeroes is one that has not been read. */
struct jit_code {
	const char *dump_path; /* if the process has mapped a jitdump */
	bool settled;	       /* no more names can come */
	struct jit_file map, dump;
	VEC(u64) times; /* of the symbols, in the order that they were added */
	/* If those can be compared with the samples': the symbols that share memory, in that order.
	 */
	VEC(u32) reuses;
	size_t next_reuse;
};

/*
 * Adds to @symtab, and sorts, the names that have come since the last call. @path is the
 * JIT_MAP_PATH of @pid. Gives 0 or -ENOMEM.
 */
int jit_code__update(struct jit_code *code, struct symtab *symtab, const struct symbol_conf *conf,
		     const char *path, pid_t pid);
/* When the next reuse of memory comes, or UINT64_MAX. */
u64 jit_code__next_change(const struct jit_code *code);
/* Makes @symtab give the names that held at @time, which must not go back. */
void jit_code__advance(struct jit_code *code, struct symtab *symtab, u64 time);
void jit_code__exit(struct jit_code *code);

#endif
