/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Loads the symbols of a recording's large binaries on a second thread, before a sample needs them.
 * That thread reads only the binary itself. It seeks no debug file and reports no problem.
 */
#ifndef UTIL_NAMES_PRELOAD_H
#define UTIL_NAMES_PRELOAD_H

#include "util/base/job-thread.h"
#include "util/sym/symtab.h"

#define PRELOAD_MAX 16

struct binary_symbols {
	struct symtab symtab; /* sorted */
	bool is_python;
};

struct preloaded {
	char *path;
	struct build_id build_id;
	off_t size; /* a stripped copy has the same build ID */

	pthread_mutex_t lock; /* for the rest; it is held while the file is being loaded */
	bool claimed;	      /* the thread must not start on it */
	bool loaded;
	struct binary_symbols symbols;
};

/* A zeroed struct is empty. */
struct preload {
	struct preloaded files[PRELOAD_MAX];
	size_t nr;
	bool started;
	struct job_thread thread;
};

/* Adds the file at @root and @path to the list, if it is large and the list has room. */
void preload__add(struct preload *preload, const char *root, const char *path,
		  const struct build_id *id);
/* Starts loading, unless that has happened. Call it once symbols are known to be wanted. */
void preload__start(struct preload *preload);
/*
 * Fills @symbols from @file and its debug file @debug, which may be closed. Takes the thread's
 * result if there is one that fits. Returns 0 or -ENOMEM.
 */
int preload__take(struct preload *preload, const struct elf_file *file,
		  const struct elf_file *debug, struct binary_symbols *symbols);
void preload__exit(struct preload *preload);

#endif
