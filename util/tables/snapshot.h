/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The entries that a map had at one moment, as the kernel hands them out. A snapshot and the
 * object's BTF are all that a table is made of: nothing here uses the map's fd.
 */
#ifndef UTIL_TABLES_SNAPSHOT_H
#define UTIL_TABLES_SNAPSHOT_H

#include "util/base/buf.h"
#include "util/base/hash-map.h"
#include "util/object/map-list.h"

struct snapshot {
	const struct loaded_map *map;
	u32 nr_copies; /* of each value: one for each possible CPU of a per-CPU map, or else 1 */
	struct buf keys,
		values; /* an array's leave out entries of zeroes, and a stack map's rise */
};

/* The snapshots of several maps. All zeroes is none. */
struct snapshots {
	struct hash_map by_map;
};

/* Returns the snapshot of @map, emptied or new, or NULL when out of memory. */
struct snapshot *snapshots__start(struct snapshots *snapshots, const struct loaded_map *map,
				  u32 nr_copies);
/* Returns NULL if there is none. */
const struct snapshot *snapshots__find(const struct snapshots *snapshots,
				       const struct loaded_map *map);
void snapshots__exit(struct snapshots *snapshots);

/* @value is snapshot__value_bytes() long. Gives 0 or -ENOMEM. */
int snapshot__add(struct snapshot *snapshot, const void *key, const void *value);
/* In the snapshot of a stack map. Returns NULL if it has no such stack. */
const u64 *snapshot__find_stack(const struct snapshot *snapshot, u32 id);

/* For qsort(), on u32s. */
int stack_id__compare(const void *a, const void *b);

bool loaded_map__is_array(const struct loaded_map *map);
bool loaded_map__is_per_cpu(const struct loaded_map *map);

static inline bool is_all_zero(const void *data, size_t size)
{
	const u8 *bytes = data;

	return !size || (!*bytes && memcmp(bytes, bytes + 1, size - 1) == 0);
}

/* The kernel pads each CPU's copy to a word. */
static inline size_t snapshot__stride(const struct snapshot *snapshot)
{
	const struct loaded_map *map = snapshot->map;

	return loaded_map__is_per_cpu(map) ? round_up(map->value_size, sizeof(u64)) :
					     map->value_size;
}

static inline size_t snapshot__value_bytes(const struct snapshot *snapshot)
{
	return snapshot__stride(snapshot) * snapshot->nr_copies;
}

static inline size_t snapshot__nr_entries(const struct snapshot *snapshot)
{
	return snapshot->keys.len / snapshot->map->key_size;
}

static inline const u8 *snapshot__key(const struct snapshot *snapshot, size_t entry)
{
	return (const u8 *)snapshot->keys.data + entry * snapshot->map->key_size;
}

static inline const u8 *snapshot__value(const struct snapshot *snapshot, size_t entry, u32 copy)
{
	return (const u8 *)snapshot->values.data +
	       (entry * snapshot->nr_copies + copy) * snapshot__stride(snapshot);
}

#endif
