/* SPDX-License-Identifier: GPL-2.0-only */
/* Many small allocations that are freed together and never move. All zeroes is an empty one. */
#ifndef UTIL_BASE_ARENA_H
#define UTIL_BASE_ARENA_H

#include "util/base/types.h"

struct arena {
	struct arena_block *blocks;
	char *next;
	size_t left;
	size_t size; /* of all blocks */
};

/* Each returns NULL when out of memory. The memory is zeroed, and aligned for a u64. */
void *arena__alloc(struct arena *arena, size_t size);
/* The copy is followed by a NUL. */
void *arena__copy(struct arena *arena, const void *data, size_t size);
char *arena__strdup(struct arena *arena, const char *text);

void arena__exit(struct arena *arena);

#endif
