/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds the separate file that holds a binary's symbols and DWARF, where GDB and perf keep them.
 * @root goes in front of every path but the build-ID cache's: "", a --symfs or a /proc/PID/root.
 * Each function returns whether it has opened @debug, and takes only a file of the same build.
 */
#ifndef UTIL_SYM_DEBUG_FILE_H
#define UTIL_SYM_DEBUG_FILE_H

#include "util/sym/debuginfod.h"
#include "util/sym/elf-file.h"

/* Opens the file at a formatted path, if it has the build ID @id. An empty @id fits any file. */
bool debug_file__open_matching(struct elf_file *debug, const struct build_id *id, const char *fmt,
			       ...) __printf(3, 4);

/* Returns the path of @name ("elf", "debug", "kallsyms") in the cache, to be freed; or NULL. */
char *debug_file__cache_path(const struct build_id *id, const char *name);
bool debug_file__open_cached(struct elf_file *debug, const struct build_id *id, const char *name);

/* Looks in /usr/lib/debug/.build-id and the cache. */
bool debug_file__open_by_build_id(struct elf_file *debug, const struct build_id *id,
				  const char *root);

/* Looks only below @root, where @file lies at @path: by its build ID, then by its debug link. */
bool debug_file__open_below(struct elf_file *debug, const struct elf_file *file, const char *path,
			    const char *root);

/* Asks the debuginfod servers, if there are any. @title is shown. */
bool debug_file__download(struct elf_file *debug, enum debuginfod_kind kind,
			  const struct build_id *id, const char *title);

struct debug_search {
	const char *root;
	const char *path; /* where the binary lies below @root */
	bool downloads;
};

/* Looks below the root, outside it if it is a task's, in the cache, and then on the servers. */
bool debug_file__open(struct elf_file *debug, const struct elf_file *file,
		      const struct debug_search *search);

#endif
