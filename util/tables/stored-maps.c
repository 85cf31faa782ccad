// SPDX-License-Identifier: GPL-2.0-only
#include "util/tables/stored-maps.h"

#include <bpf/btf.h>

#include "util/base/log.h"
#include "util/btf/btf-check.h"
#include "util/object/library-log.h"
#include "util/tables/map-read.h"

/* The largest NR_CPUS that the kernel allows. */
#define COPIES_MAX 8192

/* In the annex, this follows the map's name, and is followed by its keys and then its values. */
struct stored_map {
	u32 type, key_size, value_size, max_entries, flags;
	u32 key_type, value_type;
	u32 holds_globals;
	u32 nr_copies; /* 0 if the map's entries were left out */
};

struct wanted_map {
	const struct loaded_map *map;
	const char *path;
};

typedef VEC(struct wanted_map) wanted_maps;

static bool holds_stacks(const struct loaded_map *map)
{
	return map->type == BPF_MAP_TYPE_STACK_TRACE;
}

static bool is_wanted(const struct object_maps *object, const struct loaded_map *map)
{
	return holds_stacks(map) || tables__would_show(object->btf, map);
}

static u64 capacity(const struct loaded_map *map)
{
	return (u64)map->max_entries * (map->key_size + map->value_size);
}

static int by_capacity(const void *left, const void *right)
{
	const struct wanted_map *a = left, *b = right;

	return COMPARE(capacity(a->map), capacity(b->map));
}

/* Reads the smallest maps first, so that a huge map does not use up the room of the others. */
static void take_snapshots(struct snapshots *snapshots, wanted_maps *wanted)
{
	u64 room = STORED_MAPS_MAX;

	vec__sort(wanted, by_capacity);
	vec__for_each(each, wanted) {
		const u64 before = room;
		const int ret = map_read__within(snapshots, each->map, &room);

		/* Drop a partial snapshot: it would be mistaken for the whole map. */
		if (ret) {
			snapshots__start(snapshots, each->map, 0);
			room = before;
		}
		if (ret == -EFBIG)
			pr_warning(
				"%s: the map %s is not kept in the recording, since its maps pass "
				"the limit of %llu MiB; --maps prints them all",
				each->path, each->map->name, STORED_MAPS_MAX / MiB);
		else if (ret)
			pr_warning("%s: the map %s is not kept in the recording: %s", each->path,
				   each->map->name, strerror(-ret));
	}
}

static void add_map(struct buf *body, const struct loaded_map *map, const struct snapshot *snapshot)
{
	const struct snapshot none = {};
	struct stored_map stored = { map->type,	       map->key_size,	   map->value_size,
				     map->max_entries, map->flags,	   map->key_type,
				     map->value_type,  map->holds_globals, 0 };

	snapshot = snapshot ?: &none;
	stored.nr_copies = snapshot->nr_copies;
	buf__add_string(body, map->name);
	buf__add(body, &stored, sizeof(stored));
	annex__add_bytes(body, snapshot->keys.data, snapshot->keys.len);
	annex__add_bytes(body, snapshot->values.data, snapshot->values.len);
}

static void add_object(const struct object_maps *object, const struct snapshots *snapshots,
		       struct buf *annexes)
{
	u32 btf_size = 0, nr = 0;
	const void *btf = object->btf ? btf__raw_data(object->btf, &btf_size) : NULL;
	struct buf body = {};

	vec__for_each(map, &object->maps)
		nr += is_wanted(object, map);
	if (!nr)
		return;
	buf__add_string(&body, object->path);
	annex__add_bytes(&body, btf, btf ? btf_size : 0);
	buf__add_u32(&body, nr);
	vec__for_each(map, &object->maps) {
		if (is_wanted(object, map))
			add_map(&body, map, snapshots__find(snapshots, map));
	}
	annex__add(annexes, ANNEX_MAPS, &body);
	buf__exit(&body);
}

void stored_maps__add(const struct object_maps *objects, size_t nr, struct buf *annexes)
{
	struct snapshots snapshots = {};
	wanted_maps wanted = {};

	for (size_t i = 0; i < nr; i++) {
		vec__for_each(map, &objects[i].maps) {
			if (is_wanted(&objects[i], map) &&
			    vec__append(&wanted, ((struct wanted_map){ map, objects[i].path })))
				annexes->failed = true;
		}
	}
	take_snapshots(&snapshots, &wanted);
	for (size_t i = 0; i < nr; i++)
		add_object(&objects[i], &snapshots, annexes);
	snapshots__exit(&snapshots);
	vec__exit(&wanted);
}

/* Whether the kernel could have produced this snapshot. The table code relies on that. */
static bool is_sound(const struct snapshot *snapshot, struct cursor keys, struct cursor values)
{
	const struct loaded_map *map = snapshot->map;
	size_t nr;

	if (!map->key_size || !map->value_size || map->key_size > STORED_MAPS_MAX ||
	    map->value_size > STORED_MAPS_MAX || keys.left % map->key_size ||
	    snapshot->nr_copies > (loaded_map__is_per_cpu(map) ? COPIES_MAX : 1))
		return false;
	nr = keys.left / map->key_size;
	if (holds_stacks(map) && (map->key_size != sizeof(u32) || map->value_size % sizeof(u64)))
		return false;
	return nr <= map->max_entries && (!map->holds_globals || nr == 1) &&
	       values.left % snapshot__value_bytes(snapshot) == 0 &&
	       values.left / snapshot__value_bytes(snapshot) == nr;
}

/* @object->maps must have room reserved, so that pointers to earlier maps stay valid. */
static int read_map(struct stored_maps *stored, struct object_maps *object, struct cursor *body)
{
	const char *name = arena__strdup(&stored->arena, cursor__cstring(body));
	const void *fields = cursor__take(body, sizeof(struct stored_map));
	const struct cursor keys = annex__take_bytes(body), values = annex__take_bytes(body);
	struct loaded_map *map = &object->maps.items[object->maps.nr];
	struct snapshot *snapshot;
	struct stored_map own;

	if (!name || body->failed)
		return name ? 0 : -ENOMEM;
	memcpy(&own, fields, sizeof(own));
	*map = (struct loaded_map){ .name = name,
				    .fd = -1,
				    .type = own.type,
				    .key_size = own.key_size,
				    .value_size = own.value_size,
				    .max_entries = own.max_entries,
				    .flags = own.flags,
				    .key_type = own.key_type,
				    .value_type = own.value_type,
				    .holds_globals = own.holds_globals };
	if (!own.nr_copies) {
		pr_warning("%s: the map %s was not kept in the recording", object->path, name);
		/* Keep a stack map even so, since other maps may refer to it. */
		object->maps.nr += holds_stacks(map);
		return 0;
	}
	if (!is_sound(&(struct snapshot){ .map = map, .nr_copies = own.nr_copies }, keys, values)) {
		body->failed = true;
		return 0;
	}
	object->maps.nr++;
	snapshot = snapshots__start(&stored->snapshots, map, own.nr_copies);
	if (!snapshot)
		return -ENOMEM;
	buf__add(&snapshot->keys, keys.at, keys.left);
	buf__add(&snapshot->values, values.at, values.left);
	return snapshot->keys.failed || snapshot->values.failed ? -ENOMEM : 0;
}

static int read_object(struct cursor *body, void *arg)
{
	struct stored_maps *stored = arg;
	struct object_maps *object = arena__alloc(&stored->arena, sizeof(*object));
	struct cursor btf;
	struct error err;
	int ret = 0;
	u32 nr;

	if (!object || vec__append(&stored->objects, object))
		return -ENOMEM;
	object->path = arena__strdup(&stored->arena, cursor__cstring(body));
	btf = annex__take_bytes(body);
	nr = cursor__u32(body);
	library_log__start();
	object->btf = btf.left ? btf__new(btf.at, btf.left) : NULL;
	body->failed |= nr > body->left / sizeof(struct stored_map) ||
			(btf.left && !(object->btf && btf_check__is_sound(object->btf)));
	if (!object->path || (!body->failed && vec__reserve(&object->maps, nr)))
		return -ENOMEM;
	while (!ret && !body->failed && nr--)
		ret = read_map(stored, object, body);
	if (ret || body->failed)
		return ret;
	/* Invalid marks make stat fail, but record accepts them. So only warn here. */
	ret = tables__add_maps(&stored->tables, object->btf, object->path, &object->maps, &err);
	if (ret && ret != -ENOMEM)
		pr_warning("%s, so some maps are not shown", err.message);
	return ret == -ENOMEM ? ret : 0;
}

int stored_maps__read(struct stored_maps *stored, struct reader *reader)
{
	return reader__for_each_annex(reader, ANNEX_MAPS, read_object, stored);
}

void stored_maps__exit(struct stored_maps *stored)
{
	tables__exit(&stored->tables);
	snapshots__exit(&stored->snapshots);
	vec__for_each(object, &stored->objects) {
		btf__free((struct btf *)(*object)->btf);
		vec__exit(&(*object)->maps);
	}
	vec__exit(&stored->objects);
	arena__exit(&stored->arena);
}
