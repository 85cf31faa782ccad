/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds a binary's separate debug file, which holds its symbols and DWARF, in the places where GDB
 * and perf keep such files.
 *
 * @root is "", a --symfs directory or /proc/PID/root. It is prefixed to every path except those in
 * the build-ID cache. The functions that take @debug return whether they opened it, and accept only
 * a file from the same build as the binary.
 */
#ifndef UTIL_SYM_DEBUG_FILE_H
#define UTIL_SYM_DEBUG_FILE_H

#include "util/sym/debuginfod.h"
#include "util/sym/elf-file.h"

/*
 * Opens the path that @fmt gives, if that file has the build ID @id. An empty @id matches any file.
 */
bool debug_file__open_matching(struct elf_file *debug, const struct build_id *id, const char *fmt,
			       ...) __printf(3, 4);

/*
 * Returns the path of the file @name ("elf", "debug" or "kallsyms") for @id in the build-ID cache,
 * or NULL. The caller frees it.
 */
char *debug_file__cache_path(const struct build_id *id, const char *name);
bool debug_file__open_cached(struct elf_file *debug, const struct build_id *id, const char *name);

/* Looks up @id in /usr/lib/debug/.build-id, then in the build-ID cache. */
bool debug_file__open_by_build_id(struct elf_file *debug, const struct build_id *id,
				  const char *root);

/*
 * Looks for the debug file of @file below @root only: by build ID, then by .gnu_debuglink. @path is
 * the path of @file below @root.
 */
bool debug_file__open_below(struct elf_file *debug, const struct elf_file *file, const char *path,
			    const char *root);

/* Downloads the file from the debuginfod servers, if any are set. @title names it in messages. */
bool debug_file__download(struct elf_file *debug, enum debuginfod_kind kind,
			  const struct build_id *id, const char *title);

struct debug_search {
	const char *root;
	const char *path; /* the binary's path below @root */
	bool downloads;
};

/*
 * Looks for the debug file of @file in these places, in order: below @search->root; in our own
 * /usr/lib/debug, if that root is /proc/PID/root; in the build-ID cache; and on the debuginfod
 * servers, if @search->downloads is set.
 */
bool debug_file__open(struct elf_file *debug, const struct elf_file *file,
		      const struct debug_search *search);

#endif
