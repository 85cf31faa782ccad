// SPDX-License-Identifier: GPL-2.0-only
#include "util/tables/map-read.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>

/* A batch must hold all entries of a hash map's fullest bucket, or the lookup fails with ENOSPC. */
#define BATCH_BYTES (4 * MiB)
#define BATCH_LEAST 64

typedef VEC(u32) stack_ids_t;

/*
 * An array cannot be read and cleared atomically, so each entry is read again just before it is
 * cleared.
 */
static int take_array_entry(struct snapshot *snapshot, const u8 *key, u8 *value, const u8 *zeroes)
{
	const struct loaded_map *map = snapshot->map;

	if (map->max_entries > 1 && is_all_zero(value, snapshot__value_bytes(snapshot)))
		return 0;
	if (zeroes && (bpf_map_lookup_elem(map->fd, key, value) ||
		       bpf_map_update_elem(map->fd, key, zeroes, BPF_EXIST)))
		return -errno;
	return snapshot__add(snapshot, key, value);
}

static bool take_room(u64 *room, u64 bytes)
{
	if (bytes > *room)
		return false;
	*room -= bytes;
	return true;
}

/*
 * Reads in batches, because BPF_MAP_GET_NEXT_KEY starts over whenever a program deletes the current
 * key.
 */
static int read_batches(struct snapshot *snapshot, bool clear, u32 batch, u8 *keys, u8 *values,
			u64 *room)
{
	const struct loaded_map *map = snapshot->map;
	const bool is_array = loaded_map__is_array(map);
	const size_t size = snapshot__value_bytes(snapshot);
	const u8 *zeroes = clear ? values + batch * size : NULL;
	u64 position = 0;
	int ret = 0;

	for (void *from = NULL; !ret; from = &position) {
		u32 count = batch;

		ret = (clear && !is_array ? bpf_map_lookup_and_delete_batch : bpf_map_lookup_batch)(
			map->fd, from, &position, keys, values, &count, NULL);
		if ((!ret || ret == -ENOENT) && !take_room(room, count * (size + map->key_size)))
			return -EFBIG;
		for (size_t i = 0; i < count && (!ret || ret == -ENOENT); i++) {
			const u8 *key = keys + i * map->key_size;
			u8 *value = values + i * size;
			int failed = is_array ? take_array_entry(snapshot, key, value, zeroes) :
						snapshot__add(snapshot, key, value);

			ret = failed ?: ret;
		}
	}
	return ret == -ENOENT ? 0 : ret;
}

static int read_map(struct snapshots *snapshots, const struct loaded_map *map, bool clear,
		    u64 *room)
{
	const u32 nr_copies = loaded_map__is_per_cpu(map) ? max(libbpf_num_possible_cpus(), 1) : 1;
	struct snapshot *snapshot = snapshots__start(snapshots, map, nr_copies);
	const size_t size = snapshot ? snapshot__value_bytes(snapshot) : 1;
	const u32 batch = min((u64)map->max_entries,
			      max((u64)(BATCH_BYTES / (size + map->key_size)), (u64)BATCH_LEAST));
	u8 *keys = calloc(batch, map->key_size), *values = calloc(batch + 1, size);
	int ret = -ENOMEM;

	if (snapshot && keys && values)
		ret = read_batches(snapshot, clear, batch, keys, values, room);
	free(keys);
	free(values);
	return ret;
}

static int add_stack_ids(stack_ids_t *ids, const struct snapshot *snapshot,
			 const struct column *column)
{
	const u32 nr_copies = column->in_key ? 1 : snapshot->nr_copies;

	for (size_t i = 0; i < snapshot__nr_entries(snapshot); i++) {
		for (u32 copy = 0; copy < nr_copies; copy++) {
			const u8 *data = column->in_key ? snapshot__key(snapshot, i) :
							  snapshot__value(snapshot, i, copy);

			if (vec__append(ids, layout_field__read(column->field, data, 0)))
				return -ENOMEM;
		}
	}
	return 0;
}

static int list_stack_ids(stack_ids_t *ids, const struct snapshots *snapshots,
			  const table_list_t *tables, const struct loaded_map *stacks)
{
	vec__for_each(table, tables) {
		vec__for_each(column, &table->columns) {
			if (column->stacks == stacks &&
			    add_stack_ids(ids, snapshots__find(snapshots, table->map), column))
				return -ENOMEM;
		}
	}
	vec__sort(ids, stack_id__compare);
	return 0;
}

/* @ids must be sorted. */
static int read_listed_stacks(struct snapshots *snapshots, const struct loaded_map *stacks,
			      const stack_ids_t *ids)
{
	struct snapshot *snapshot = snapshots__start(snapshots, stacks, 1);
	void *ips = malloc(stacks->value_size);
	int ret = snapshot && ips ? 0 : -ENOMEM;

	vec__for_each(id, ids) {
		if (!ret && (id == ids->items || *id != id[-1]) &&
		    !bpf_map_lookup_elem(stacks->fd, id, ips))
			ret = snapshot__add(snapshot, id, ips);
	}
	free(ips);
	return ret;
}

/* A stack map has no batch lookup and is never emptied, so read only the stacks that rows use. */
static int read_stacks(struct snapshots *snapshots, const table_list_t *tables,
		       const struct loaded_map *stacks)
{
	stack_ids_t ids = {};
	int ret = list_stack_ids(&ids, snapshots, tables, stacks) ?:
			  read_listed_stacks(snapshots, stacks, &ids);

	vec__exit(&ids);
	return ret;
}

static int read_all_stacks(struct snapshots *snapshots, const struct loaded_map *stacks, u64 *room)
{
	stack_ids_t ids = {};
	int ret = 0;

	for (u32 id;
	     !ret && ids.nr < stacks->max_entries &&
	     !bpf_map_get_next_key(stacks->fd, ids.nr ? &ids.items[ids.nr - 1] : NULL, &id);)
		ret = take_room(room, sizeof(id) + stacks->value_size) ? vec__append(&ids, id) :
									 -EFBIG;
	vec__sort(&ids, stack_id__compare);
	ret = ret ?: read_listed_stacks(snapshots, stacks, &ids);
	vec__exit(&ids);
	return ret;
}

int map_read__within(struct snapshots *snapshots, const struct loaded_map *map, u64 *room)
{
	if (map->type == BPF_MAP_TYPE_STACK_TRACE)
		return read_all_stacks(snapshots, map, room);
	if (loaded_map__is_array(map) && (u64)map->max_entries * map->value_size > *room)
		return -EFBIG;
	return read_map(snapshots, map, false, room);
}

int map_read__tables(struct snapshots *snapshots, const table_list_t *tables, bool clear,
		     struct error *err)
{
	u64 room = UINT64_MAX;
	int ret;

	snapshots__exit(snapshots);
	vec__for_each(table, tables) {
		if (!snapshots__find(snapshots, table->map) &&
		    (ret = read_map(snapshots, table->map, clear && !table->is_global, &room)))
			return error__sys(err, -ret, "cannot read %s", table->name);
	}
	vec__for_each(table, tables) {
		vec__for_each(column, &table->columns) {
			if (column->stacks && !snapshots__find(snapshots, column->stacks) &&
			    (ret = read_stacks(snapshots, tables, column->stacks)))
				return error__sys(err, -ret, "cannot read %s",
						  column->stacks->name);
		}
	}
	return 0;
}
