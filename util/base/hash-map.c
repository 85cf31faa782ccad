// SPDX-License-Identifier: GPL-2.0-only
/* Open addressing with linear probing, at most half full. */
#include "util/base/hash-map.h"

#include <stdlib.h>
#include <string.h>

#define PREFETCH_LINES 4

/* An entry's header. The value follows it, and then the key. */
struct hash_entry {
	void *next;
	u32 key_len;
	u32 value_size;
};

struct hash_slot {
	u64 hash;
	void *value;
};

static struct hash_entry *entry_of(const void *value)
{
	return (struct hash_entry *)value - 1;
}

const void *hash_map__key(const void *value)
{
	return (const char *)value + entry_of(value)->value_size;
}

void *hash_map__next(const void *value)
{
	return entry_of(value)->next;
}

static u64 mix(u64 a, u64 b)
{
	return hash__fold(a ^ HASH_GOLDEN_RATIO, b ^ 0xd6e8feb86659fd93ULL);
}

static u64 hash_bytes(const u8 *key, size_t len)
{
	u64 hash = len, words[2];

	for (; len >= sizeof(words); key += sizeof(words), len -= sizeof(words)) {
		memcpy(words, key, sizeof(words));
		hash = mix(words[0], words[1] ^ hash);
	}
	words[0] = words[1] = 0;
	if (len >= sizeof(u64)) {
		memcpy(words, key, sizeof(u64));
		key += sizeof(u64);
		len -= sizeof(u64);
	}
	while (len--)
		words[1] = words[1] << 8 | *key++;
	return mix(words[0], words[1] ^ hash);
}

/* Returns the slot that holds @key, or the free one where it belongs. */
static struct hash_slot *probe(const struct hash_map *map, u64 hash, const void *key, size_t len)
{
	for (size_t i = hash;; i++) {
		struct hash_slot *slot = &map->slots[i & (map->nr_slots - 1)];

		if (!slot->value || (slot->hash == hash && entry_of(slot->value)->key_len == len &&
				     memcmp(hash_map__key(slot->value), key, len) == 0))
			return slot;
	}
}

static bool grow(struct hash_map *map)
{
	size_t nr_slots = map->nr_slots ? 2 * map->nr_slots : 16;
	struct hash_slot *slots = calloc(nr_slots, sizeof(*slots));

	if (!slots)
		return false;
	for (size_t i = 0; i < map->nr_slots; i++) {
		size_t at = map->slots[i].hash;

		if (!map->slots[i].value)
			continue;
		while (slots[at & (nr_slots - 1)].value)
			at++;
		slots[at & (nr_slots - 1)] = map->slots[i];
	}
	free(map->slots);
	map->slots = slots;
	map->nr_slots = nr_slots;
	return true;
}

static void *add_entry(struct hash_map *map, const void *key, size_t len, size_t value_size)
{
	struct hash_entry *entry;
	char *value;

	if (len > INT32_MAX || value_size > INT32_MAX)
		return NULL;
	value_size = round_up(value_size, sizeof(u64));
	entry = arena__alloc(&map->arena, sizeof(*entry) + value_size + len + 1);
	if (!entry)
		return NULL;
	entry->key_len = len;
	entry->value_size = value_size;
	value = (char *)(entry + 1);
	memcpy(value + value_size, key, len);
	if (map->last)
		entry_of(map->last)->next = value;
	else
		map->first = value;
	map->last = value;
	map->nr++;
	return value;
}

void *hash_map__find(const struct hash_map *map, const void *key, size_t len)
{
	return map->nr ? probe(map, hash_bytes(key, len), key, len)->value : NULL;
}

void *hash_map__findnew(struct hash_map *map, const void *key, size_t len, size_t value_size,
			bool *added)
{
	u64 hash = hash_bytes(key, len);
	struct hash_slot *slot;

	if (added)
		*added = false;
	if (2 * map->nr >= map->nr_slots && !grow(map))
		return NULL;
	slot = probe(map, hash, key, len);
	if (!slot->value) {
		*slot = (struct hash_slot){ hash, add_entry(map, key, len, value_size) };
		if (added)
			*added = slot->value;
	}
	return slot->value;
}

void hash_map__prefetch_slot(const struct hash_map *map, const void *key, size_t len)
{
	if (map->nr)
		__builtin_prefetch(&map->slots[hash_bytes(key, len) & (map->nr_slots - 1)]);
}

void hash_map__prefetch_value(const struct hash_map *map, const void *key, size_t len)
{
	const u64 hash = hash_bytes(key, len);

	for (size_t i = hash; map->nr; i++) {
		const struct hash_slot *slot = &map->slots[i & (map->nr_slots - 1)];

		if (!slot->value)
			return;
		if (slot->hash == hash) {
			for (int line = 0; line < PREFETCH_LINES; line++)
				__builtin_prefetch((char *)entry_of(slot->value) +
						   line * CACHE_LINE);
			return;
		}
	}
}

const char *hash_map__intern(struct hash_map *map, const char *text)
{
	const void *value = text ? hash_map__findnew(map, text, strlen(text), 0, NULL) : NULL;

	return value ? hash_map__key(value) : NULL;
}

void hash_map__exit(struct hash_map *map)
{
	free(map->slots);
	arena__exit(&map->arena);
	*map = (struct hash_map){};
}
