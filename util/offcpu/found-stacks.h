/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The user stacks of the threads that were blocked before the run, by tid. Before Linux 5.18 no
 * program can read another task's memory, so user space does. Only a thread that is still in the
 * same block when the run starts gets a sample with such a stack, and so it cannot have changed.
 */
#ifndef UTIL_OFFCPU_FOUND_STACKS_H
#define UTIL_OFFCPU_FOUND_STACKS_H

#include "util/base/hash-map.h"
#include "util/offcpu/block.h"
#include "util/spec/sampling.h"

/* What a block has after its kernel stack. */
struct user_stack {
	const void *data;
	u32 size;
};

/*
 * Adds those of @nr blocks that have no stacks. Of a thread whose memory cannot be read, only the
 * address is known. Returns 0 or -ENOMEM.
 */
int found_stacks__add(struct hash_map *stacks, const struct block *blocks, size_t nr,
		      const struct sampling *sampling);
/* Gives that of any block, found or not. */
struct user_stack found_stacks__get(const struct hash_map *stacks, const struct block *block);

#endif
