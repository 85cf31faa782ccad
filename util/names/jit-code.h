/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Loads the names of one process's JIT code. They come from the recording if it stores them, and
 * otherwise from the process's perf map and jitdump.
 */
#ifndef UTIL_NAMES_JIT_CODE_H
#define UTIL_NAMES_JIT_CODE_H

#include "util/names/symbol-conf.h"
#include "util/sym/jit.h"
#include "util/sym/symtab.h"

/* Start with a zeroed struct. */
struct jit_code {
	const char *dump_path; /* the jitdump that the process has mapped, or NULL */
	bool settled;	       /* no more names can appear, so stop reading */
	struct jit_file map, dump;
	VEC(u64) times; /* each symbol's timestamp, indexed by symbol.order */
	/*
	 * The symbol.order of each symbol that overlaps another, ascending. This is filled only if
	 * @times can be compared with the samples' times.
	 */
	VEC(u32) reuses;
	size_t next_reuse;
};

/*
 * Adds the names that have appeared since the last call to @symtab, and sorts it. @path is the
 * JIT_MAP_PATH of @pid. Returns 0 or -ENOMEM.
 */
int jit_code__update(struct jit_code *code, struct symtab *symtab, const struct symbol_conf *conf,
		     const char *path, pid_t pid);
/* Returns the time at which the JIT next reuses memory, or UINT64_MAX if it never does. */
u64 jit_code__next_change(const struct jit_code *code);
/* Makes @symtab return the names that were valid at @time. @time must never decrease. */
void jit_code__advance(struct jit_code *code, struct symtab *symtab, u64 time);
void jit_code__exit(struct jit_code *code);

#endif
