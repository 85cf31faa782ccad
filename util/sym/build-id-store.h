/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Puts files into perf's build-ID cache, as TOP/NAME/ID/LEAF with a link from
 * TOP/.build-id/ID[0:2]/ID[2:]. They are copied, since a link would change with the original.
 */
#ifndef UTIL_SYM_BUILD_ID_STORE_H
#define UTIL_SYM_BUILD_ID_STORE_H

#include <time.h>

#include "util/base/error.h"
#include "util/sym/build-id.h"

struct cache_entry {
	const char *name; /* the path of the original, or a name such as [vdso] */
	const struct build_id *id;
	const char *leaf; /* elf, vdso or kallsyms */
};

/* Returns the fd of the cache's top, which is made if need be, or a negative errno. */
int build_id_store__open(struct error *err);
/* Whether @entry is there, under whichever name, and was written after @since. */
bool build_id_store__has(int store, const struct cache_entry *entry, time_t since);
int build_id_store__add_file(int store, const struct cache_entry *entry, int fd, struct error *err);
int build_id_store__add_bytes(int store, const struct cache_entry *entry, const void *data,
			      size_t len, struct error *err);

#endif
