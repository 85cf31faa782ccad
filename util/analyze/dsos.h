/* SPDX-License-Identifier: GPL-2.0-only */
/* The set of all dsos that a machine has mapped. Mappings of the same object share one dso. */
#ifndef UTIL_ANALYZE_DSOS_H
#define UTIL_ANALYZE_DSOS_H

#include "util/analyze/mmap-record.h"
#include "util/base/buf.h"
#include "util/base/hash-map.h"

/* Set @conf, and leave the rest zero. */
struct dsos {
	const struct symbol_conf *conf;
	struct hash_map all;	   /* struct dso by kind, build ID, inode and path */
	struct hash_map names;	   /* the dsos' interned short names */
	struct hash_map build_ids; /* by path, for mmap records that have no build ID */
	struct buf key;		   /* scratch space */
};

/* Each of these finds or creates a dso, and returns NULL when out of memory. */
struct dso *dsos__findnew_kernel(struct dsos *dsos);
struct dso *dsos__findnew_module(struct dsos *dsos, const char *path, u64 base);
struct dso *dsos__findnew_ksymbol(struct dsos *dsos, struct symbol symbol, u64 base);
struct dso *dsos__findnew_jit(struct dsos *dsos, s32 pid);
/* For a user-space mapping. Also corrects @record->map.pgoff for anonymous memory and the vDSO. */
struct dso *dsos__findnew_mapped(struct dsos *dsos, struct mmap_record *record);
/* Returns the entry in which to store the build ID of the file @path. */
struct build_id *dsos__findnew_build_id(struct dsos *dsos, const char *path);

void dsos__exit(struct dsos *dsos);

#endif
