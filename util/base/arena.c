// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/arena.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Within these limits, a block is as large as all earlier ones together. */
#define MIN_BLOCK ((size_t)512)
#define MAX_BLOCK ((size_t)(2 * MiB))

struct arena_block {
	struct arena_block *next;
	u64 data[];
};

static bool add_block(struct arena *arena, size_t at_least)
{
	const size_t usual = min(max(arena->size, MIN_BLOCK), MAX_BLOCK);
	const size_t size = max(at_least, usual);
	struct arena_block *block = calloc(1, sizeof(*block) + size);

	if (!block)
		return false;
	block->next = arena->blocks;
	arena->blocks = block;
	arena->next = (char *)block->data;
	arena->left = size;
	arena->size += size;
	return true;
}

void *arena__alloc(struct arena *arena, size_t size)
{
	if (size > SSIZE_MAX)
		return NULL;
	size = round_up(size ?: 1, sizeof(u64));
	if (size > arena->left && !add_block(arena, size))
		return NULL;
	arena->left -= size;
	arena->next += size;
	return arena->next - size;
}

void *arena__copy(struct arena *arena, const void *data, size_t size)
{
	void *copy = arena__alloc(arena, size + 1);

	return copy && size ? memcpy(copy, data, size) : copy;
}

char *arena__strdup(struct arena *arena, const char *text)
{
	return arena__copy(arena, text, strlen(text));
}

void arena__clear(struct arena *arena)
{
	struct arena_block *newest = arena->blocks;
	size_t used, size;

	if (!newest)
		return;
	used = arena->next - (char *)newest->data;
	size = used + arena->left;
	arena->blocks = newest->next;
	arena__exit(arena);
	newest->next = NULL;
	*arena = (struct arena){ newest, memset(newest->data, 0, used), size, size };
}

void arena__exit(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *block = arena->blocks;

		arena->blocks = block->next;
		free(block);
	}
	*arena = (struct arena){};
}
