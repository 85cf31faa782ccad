/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Temporary storage for many byte sequences ("runs"), which are appended to in any order and read
 * back one at a time. Data beyond a fixed memory limit goes to an unlinked file in $TMPDIR.
 */
#ifndef UTIL_EXPORT_SPOOL_H
#define UTIL_EXPORT_SPOOL_H

#include "util/base/buf.h"
#include "util/base/error.h"
#include "util/base/vec.h"

struct spool_extent {
	u64 offset, size;
};

/* A zeroed struct is an empty run. It must not move after spool__add(), which keeps its address. */
struct spool_run {
	VEC(struct spool_extent) extents;
	struct buf tail;
};

/* A zeroed struct is an empty spool. */
struct spool {
	VEC(struct spool_run *) waiting; /* the runs that have data in memory */
	size_t in_memory;
	bool has_file;
	int fd;
	u64 file_size;
	struct buf piece;
};

typedef int (*spool_fn)(const void *data, size_t size, void *arg, struct error *err);

int spool__add(struct spool *spool, struct spool_run *run, const void *data, size_t size,
	       struct error *err);
/* Passes all of @run to @fn, in pieces that never split the data of one spool__add(). */
int spool__read(struct spool *spool, const struct spool_run *run, spool_fn fn, void *arg,
		struct error *err);
void spool_run__exit(struct spool_run *run);
void spool__exit(struct spool *spool);

#endif
