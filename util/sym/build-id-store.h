/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Adds files to perf's build-ID cache. A file is stored as CACHE/NAME/ID/LEAF, with a symlink to
 * its directory at CACHE/.build-id/ID[0:2]/ID[2:]. Files are copied, because a hard link would
 * change when the original is overwritten.
 */
#ifndef UTIL_SYM_BUILD_ID_STORE_H
#define UTIL_SYM_BUILD_ID_STORE_H

#include <time.h>

#include "util/base/error.h"
#include "util/sym/build-id.h"

struct cache_entry {
	const char *name; /* the original file's path, or a name such as [vdso] */
	const struct build_id *id;
	const char *leaf; /* the file name in the cache: elf, vdso or kallsyms */
};

/*
 * Opens the cache's directory, and creates it if needed. Returns its fd, which the functions below
 * take as @store, or a negative errno.
 */
int build_id_store__open(struct error *err);
/*
 * Whether the cache has a file with @entry's build ID and leaf that was written at or after @since.
 * @entry->name is ignored.
 */
bool build_id_store__has(int store, const struct cache_entry *entry, time_t since);
int build_id_store__add_file(int store, const struct cache_entry *entry, int fd, struct error *err);
int build_id_store__add_bytes(int store, const struct cache_entry *entry, const void *data,
			      size_t len, struct error *err);

#endif
