// SPDX-License-Identifier: GPL-2.0-only
#include "util/tables/snapshot.h"

bool loaded_map__is_array(const struct loaded_map *map)
{
	return map->type == BPF_MAP_TYPE_ARRAY || map->type == BPF_MAP_TYPE_PERCPU_ARRAY;
}

bool loaded_map__is_per_cpu(const struct loaded_map *map)
{
	return map->type == BPF_MAP_TYPE_PERCPU_ARRAY || map->type == BPF_MAP_TYPE_PERCPU_HASH ||
	       map->type == BPF_MAP_TYPE_LRU_PERCPU_HASH;
}

struct snapshot *snapshots__start(struct snapshots *snapshots, const struct loaded_map *map,
				  u32 nr_copies)
{
	struct snapshot *snapshot =
		hash_map__findnew(&snapshots->by_map, &map, sizeof(map), sizeof(*snapshot), NULL);

	if (!snapshot)
		return NULL;
	snapshot->map = map;
	snapshot->nr_copies = nr_copies;
	buf__truncate(&snapshot->keys, 0);
	buf__truncate(&snapshot->values, 0);
	return snapshot;
}

const struct snapshot *snapshots__find(const struct snapshots *snapshots,
				       const struct loaded_map *map)
{
	return hash_map__find(&snapshots->by_map, &map, sizeof(map));
}

void snapshots__exit(struct snapshots *snapshots)
{
	hash_map__for_each(struct snapshot, snapshot, &snapshots->by_map) {
		buf__exit(&snapshot->keys);
		buf__exit(&snapshot->values);
	}
	hash_map__exit(&snapshots->by_map);
}

int snapshot__add(struct snapshot *snapshot, const void *key, const void *value)
{
	buf__add(&snapshot->keys, key, snapshot->map->key_size);
	buf__add(&snapshot->values, value, snapshot__value_bytes(snapshot));
	return snapshot->keys.failed || snapshot->values.failed ? -ENOMEM : 0;
}

int stack_id__compare(const void *a, const void *b)
{
	const u32 left = *(const u32 *)a, right = *(const u32 *)b;

	return (left > right) - (left < right);
}

const u64 *snapshot__find_stack(const struct snapshot *snapshot, u32 id)
{
	const u32 *ids = (const u32 *)buf__text(&snapshot->keys);
	const u32 *found =
		bsearch(&id, ids, snapshot__nr_entries(snapshot), sizeof(id), stack_id__compare);

	return found ? (const u64 *)snapshot__value(snapshot, found - ids, 0) : NULL;
}
