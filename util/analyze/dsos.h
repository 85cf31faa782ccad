/* SPDX-License-Identifier: GPL-2.0-only */
/* All that a machine has mapped as code. Equal things are one dso. */
#ifndef UTIL_ANALYZE_DSOS_H
#define UTIL_ANALYZE_DSOS_H

#include "util/analyze/mmap-record.h"
#include "util/base/hash-map.h"

/* Set @conf, and leave the rest zero. */
struct dsos {
	const struct symbol_conf *conf;
	struct hash_map all;	   /* by kind, build ID and path */
	struct hash_map names;	   /* a set, of their short names */
	struct hash_map build_ids; /* by path, for the mappings that come without one */
};

/* Each returns NULL when out of memory. */
struct dso *dsos__findnew_kernel(struct dsos *dsos);
struct dso *dsos__findnew_module(struct dsos *dsos, const char *path, u64 base);
struct dso *dsos__findnew_ksymbol(struct dsos *dsos, struct symbol symbol, u64 base);
struct dso *dsos__findnew_jit(struct dsos *dsos, s32 pid);
/* For a mapping in a process. Where no file is mapped, it also mends the map's offset. */
struct dso *dsos__findnew_mapped(struct dsos *dsos, struct mmap_record *record);
/* The place for the build ID of the file @path. */
struct build_id *dsos__findnew_build_id(struct dsos *dsos, const char *path);

void dsos__exit(struct dsos *dsos);

#endif
