/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A snapshot is the entries that a BPF map had at one moment, in the kernel's layout. A table is
 * built from a snapshot and the object's BTF alone, so nothing here uses the map's fd.
 */
#ifndef UTIL_TABLES_SNAPSHOT_H
#define UTIL_TABLES_SNAPSHOT_H

#include "util/base/buf.h"
#include "util/base/hash-map.h"
#include "util/object/map-list.h"

struct snapshot {
	const struct loaded_map *map;
	u32 nr_copies; /* copies of each value: the number of possible CPUs if per-CPU, else 1 */
	struct buf keys,
		/* An array's all-zero entries are omitted. A stack map's keys are sorted. */
		values;
};

/* A set of snapshots, at most one for each map. A zeroed struct is empty. */
struct snapshots {
	struct hash_map by_map;
};

/* Returns an empty snapshot for @map, replacing any earlier one, or NULL when out of memory. */
struct snapshot *snapshots__start(struct snapshots *snapshots, const struct loaded_map *map,
				  u32 nr_copies);
/* Returns the snapshot of @map, or NULL if there is none. */
const struct snapshot *snapshots__find(const struct snapshots *snapshots,
				       const struct loaded_map *map);
void snapshots__exit(struct snapshots *snapshots);

/* Appends an entry. @value is snapshot__value_bytes() long. Returns 0 or -ENOMEM. */
int snapshot__add(struct snapshot *snapshot, const void *key, const void *value);
/* Returns the addresses of the stack @id in a stack map's @snapshot, or NULL if it is not there. */
const u64 *snapshot__find_stack(const struct snapshot *snapshot, u32 id);

/* Compares two u32 stack IDs, for qsort() and bsearch(). */
int stack_id__compare(const void *a, const void *b);

bool loaded_map__is_array(const struct loaded_map *map);
bool loaded_map__is_per_cpu(const struct loaded_map *map);

static inline bool is_all_zero(const void *data, size_t size)
{
	const u8 *bytes = data;

	return !size || (!*bytes && memcmp(bytes, bytes + 1, size - 1) == 0);
}

/* Returns the size of one copy of a value. The kernel pads each per-CPU copy to 8 bytes. */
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
