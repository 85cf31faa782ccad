/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The user stacks of "found" threads, which were already blocked when the run began, by tid. Before
 * Linux 5.18 no BPF program can read another task's memory, so user space reads these stacks. Such
 * a stack is used only if the thread is still in the same block when the run starts, so the stack
 * cannot have changed.
 */
#ifndef UTIL_OFFCPU_FOUND_STACKS_H
#define UTIL_OFFCPU_FOUND_STACKS_H

#include "util/base/hash-map.h"
#include "util/offcpu/block.h"
#include "util/spec/sampling.h"

/* The user part of a block's stacks: a callchain, or a copy of the stack. */
struct user_stack {
	const void *data;
	u32 size;
};

/*
 * Reads the user stacks of the @nr @blocks, which have no stacks appended, and adds them to
 * @stacks. If a thread's memory cannot be read, only its IP is known. Returns 0 or -ENOMEM.
 */
int found_stacks__add(struct hash_map *stacks, const struct block *blocks, size_t nr,
		      const struct sampling *sampling);
/* Returns the user stack of @block: from @stacks for a found block, else from the block itself. */
struct user_stack found_stacks__get(const struct hash_map *stacks, const struct block *block);

#endif
