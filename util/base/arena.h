/* SPDX-License-Identifier: GPL-2.0-only */
/* An arena allocator: allocations never move, and are freed together. A zeroed arena is empty. */
#ifndef UTIL_BASE_ARENA_H
#define UTIL_BASE_ARENA_H

#include "util/base/types.h"

struct arena {
	struct arena_block *blocks;
	char *next;
	size_t left;
	size_t size; /* the total size of the blocks */
};

/* These three return NULL when out of memory. New memory is zeroed, and aligned for a u64. */
void *arena__alloc(struct arena *arena, size_t size);
/* The copy is followed by a NUL. */
void *arena__copy(struct arena *arena, const void *data, size_t size);
char *arena__strdup(struct arena *arena, const char *text);

/* Frees all allocations, but keeps some of the memory for the next ones. */
void arena__clear(struct arena *arena);
void arena__exit(struct arena *arena);

#endif
