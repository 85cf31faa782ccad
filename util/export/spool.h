/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Many runs of bytes that are added to in any order, and read back one at a time. What does not fit
 * in a fixed amount of memory goes to a nameless file in $TMPDIR.
 */
#ifndef UTIL_EXPORT_SPOOL_H
#define UTIL_EXPORT_SPOOL_H

#include "util/base/buf.h"
#include "util/base/error.h"
#include "util/base/vec.h"

struct spool_extent {
	u64 offset, size;
};

/* All zeroes is an empty one. It must not move once it has been added to. */
struct spool_run {
	VEC(struct spool_extent) extents;
	struct buf tail;
};

/* All zeroes is an empty one. */
struct spool {
	VEC(struct spool_run *) waiting; /* those that have a tail */
	size_t in_memory;
	bool has_file;
	int fd;
	u64 file_size;
	struct buf piece;
};

typedef int (*spool_fn)(const void *data, size_t size, void *arg, struct error *err);

int spool__add(struct spool *spool, struct spool_run *run, const void *data, size_t size,
	       struct error *err);
/* Calls @fn on all of @run, in pieces that never split what one call has added. */
int spool__read(struct spool *spool, const struct spool_run *run, spool_fn fn, void *arg,
		struct error *err);
void spool_run__exit(struct spool_run *run);
void spool__exit(struct spool *spool);

#endif
