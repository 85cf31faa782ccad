/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A map from runs of bytes to values of any type. All zeroes is an empty one. It holds copies of
 * the keys, and values never move. A struct that serves as a key must have no padding.
 */
#ifndef UTIL_BASE_HASH_MAP_H
#define UTIL_BASE_HASH_MAP_H

#include "util/base/arena.h"

struct hash_map {
	struct hash_slot *slots;
	size_t nr_slots;
	size_t nr;
	void *first;
	void *last;
	struct arena arena;
};

/* Returns the value for @key, or NULL. */
void *hash_map__find(const struct hash_map *map, const void *key, size_t len);

/*
 * Returns the value for @key, or NULL when out of memory. If there was none, it is @value_size
 * new zeroes. *@added tells which, unless @added is NULL.
 */
void *hash_map__findnew(struct hash_map *map, const void *key, size_t len, size_t value_size,
			bool *added);

/* For a map used as a set of strings: returns its copy of @text, or NULL. NULL gives NULL. */
const char *hash_map__intern(struct hash_map *map, const char *text);

/* The map's copy of the key of @value. It is aligned for a u64, and followed by a NUL. */
const void *hash_map__key(const void *value);
void *hash_map__next(const void *value);
void hash_map__exit(struct hash_map *map);

/* Both halves of the product, so that every bit of the input reaches the low bits. */
static inline u64 hash__fold(u64 a, u64 b)
{
	/* Multiplied twice, since GCC would pass a 128-bit variable through the stack. */
	return (a * b) ^ (u64)((unsigned __int128)a * b >> 64);
}

/* Declares @pos, which points at each value in the order that they were added. */
// NOLINTBEGIN(bugprone-macro-parentheses): this takes a type and a declarator
#define hash_map__for_each(type, pos, map) \
	for (type *pos = (map)->first; pos; pos = hash_map__next(pos))
// NOLINTEND(bugprone-macro-parentheses)

#endif
