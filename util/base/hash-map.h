/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A hash map from byte strings to values of any type. A zeroed map is empty. The map copies its
 * keys, and its values never move. A struct that is used as a key must have no padding.
 */
#ifndef UTIL_BASE_HASH_MAP_H
#define UTIL_BASE_HASH_MAP_H

#include "util/base/arena.h"

/* 2^64 divided by the golden ratio. Multiplying by it spreads a number over the high bits. */
#define HASH_GOLDEN_RATIO 0x9e3779b97f4a7c15ULL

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
 * Returns the value for @key. If there is none, adds a zeroed value of @value_size bytes. Sets
 * *@added, unless @added is NULL, to whether the value is new. Returns NULL when out of memory.
 */
void *hash_map__findnew(struct hash_map *map, const void *key, size_t len, size_t value_size,
			bool *added);

/*
 * A lookup in a large map misses the CPU's cache twice. To avoid that, call the first function well
 * before the lookup, and the second about halfway between.
 */
void hash_map__prefetch_slot(const struct hash_map *map, const void *key, size_t len);
void hash_map__prefetch_value(const struct hash_map *map, const void *key, size_t len);

/*
 * Interns @text in @map, which is used as a set of strings, and returns the map's copy. Returns
 * NULL if @text is NULL, or when out of memory.
 */
const char *hash_map__intern(struct hash_map *map, const char *text);

/* Returns the map's copy of the key of @value. It is aligned for a u64, and followed by a NUL. */
const void *hash_map__key(const void *value);
void *hash_map__next(const void *value);
void hash_map__exit(struct hash_map *map);

/* XORs the halves of the 128-bit product, so that every input bit affects the low bits. */
static inline u64 hash__fold(u64 a, u64 b)
{
	/* Multiply twice, since GCC would spill a 128-bit variable to the stack. */
	return (a * b) ^ (u64)((unsigned __int128)a * b >> 64);
}

/* Declares @pos, which points at each value in insertion order. */
// NOLINTBEGIN(bugprone-macro-parentheses): this takes a type and a declarator
#define hash_map__for_each(type, pos, map) \
	for (type *pos = (map)->first; pos; pos = hash_map__next(pos))
// NOLINTEND(bugprone-macro-parentheses)

#endif
