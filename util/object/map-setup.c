// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/map-setup.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <linux/perf_event.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/text.h"

/* A stack is lost if its hash bucket is taken, so the map is made much larger than needed. */
#define STACK_MAP_ENTRIES 16384
/* The size of a BPF ring buffer is a power of two that fits in a u32. */
#define RINGBUF_BYTES_MAX (2 * GiB)

static int explain_miss(const struct bpf_object *object, struct error *err)
{
	struct buf names = {};
	struct bpf_map *map;

	bpf_object__for_each_map(map, object) {
		if (!bpf_map__is_internal(map))
			buf__add_item(&names, bpf_map__name(map));
	}
	error__set(err, ENOENT, "the object has no such map");
	error__hint(err, "it has %s", names.len ? names.data : "none; --set sets a global");
	buf__exit(&names);
	return error__code(err);
}

struct bpf_map *map_setup__find(const struct bpf_object *object, const char *name,
				struct error *err)
{
	struct bpf_map *map = bpf_object__find_map_by_name(object, name);

	if (map && !bpf_map__is_internal(map))
		return map;
	explain_miss(object, err);
	return NULL;
}

static int resize(const struct bpf_object *object, const struct term *edit, struct error *err)
{
	struct bpf_map *map = map_setup__find(object, edit->key, err);
	u64 entries;

	if (!map)
		return error__code(err);
	if (!text__to_size(text__trim(edit->value), &entries) || !entries || entries > UINT32_MAX)
		return error__set(err, EINVAL, "\"%s\" is not a whole number from 1 to %u",
				  edit->value, UINT32_MAX);
	if (bpf_map__type(map) == BPF_MAP_TYPE_RINGBUF && entries > RINGBUF_BYTES_MAX)
		return error__set(err, EINVAL, "a ring buffer can have at most 2G");
	bpf_map__set_max_entries(map, entries);
	return 0;
}

/* Fills in missing sizes. Many tools leave them for their own loader to set from its options. */
static void complete_stack_map(struct bpf_map *map)
{
	const u32 frame_size = bpf_map__map_flags(map) & BPF_F_STACK_BUILD_ID ?
				       sizeof(struct bpf_stack_build_id) :
				       sizeof(u64);
	long long depth = PERF_MAX_STACK_DEPTH;

	file__read_number(&depth, "/proc/sys/kernel/perf_event_max_stack");
	if (!bpf_map__key_size(map))
		bpf_map__set_key_size(map, sizeof(u32));
	if (!bpf_map__value_size(map))
		bpf_map__set_value_size(map,
					min(depth, (long long)PERF_MAX_STACK_DEPTH) * frame_size);
	if (!bpf_map__max_entries(map))
		bpf_map__set_max_entries(map, STACK_MAP_ENTRIES);
}

/* The kernel accepts only 4-byte keys and values, and a CPU without an entry loses its output. */
static void complete_event_array(struct bpf_map *map)
{
	int cpus = libbpf_num_possible_cpus();

	if (!bpf_map__key_size(map))
		bpf_map__set_key_size(map, sizeof(u32));
	if (!bpf_map__value_size(map))
		bpf_map__set_value_size(map, sizeof(u32));
	if ((s64)bpf_map__max_entries(map) < cpus)
		bpf_map__set_max_entries(map, cpus);
}

/* Reports a map without max_entries, for which the kernel would only return EINVAL. */
static int check_size(const struct bpf_map *map, struct error *err)
{
	const enum bpf_map_type type = bpf_map__type(map);

	switch (bpf_map__max_entries(map) || bpf_map__is_internal(map) ? BPF_MAP_TYPE_UNSPEC :
									 type) {
	case BPF_MAP_TYPE_HASH:
	case BPF_MAP_TYPE_ARRAY:
	case BPF_MAP_TYPE_PROG_ARRAY:
	case BPF_MAP_TYPE_PERCPU_HASH:
	case BPF_MAP_TYPE_PERCPU_ARRAY:
	case BPF_MAP_TYPE_LRU_HASH:
	case BPF_MAP_TYPE_LRU_PERCPU_HASH:
	case BPF_MAP_TYPE_RINGBUF:
		error__set(err, EINVAL, "the map %s has no size", bpf_map__name(map));
		return error__hint(
			err,
			"add __uint(max_entries, N) to it or give --map-size %s=N, with N its number of %s",
			bpf_map__name(map), type == BPF_MAP_TYPE_RINGBUF ? "bytes" : "entries");
	default:
		return 0;
	}
}

/*
 * Creates an output map before the load. Programs are rewritten during the load, and need the fds
 * of the maps that they send to. libbpf 1.5 returns no map fd until the load is over, unless the
 * map was created outside it. If the kernel refuses the map here, libbpf tries again and reports
 * why.
 */
static int create_ahead(struct bpf_map *map, struct error *err)
{
	LIBBPF_OPTS(bpf_map_create_opts, opts, .map_flags = bpf_map__map_flags(map),
		    .numa_node = bpf_map__numa_node(map));
	int fd = bpf_map_create(bpf_map__type(map), bpf_map__name(map), bpf_map__key_size(map),
				bpf_map__value_size(map), bpf_map__max_entries(map), &opts);
	int ret = fd < 0 ? 0 : bpf_map__reuse_fd(map, fd);

	file__close(&fd);
	return ret ? error__sys(err, -ret, "cannot create the map %s", bpf_map__name(map)) : 0;
}

int map_setup__apply(const struct bpf_file *file, bool tell, struct error *err)
{
	struct bpf_map *map;

	vec__for_each(edit, &file->spec->edits[EDIT_MAP_SIZE]) {
		if (resize(file->object, edit, err))
			return error__prefix(err, "--map-size %s", edit->key);
	}
	bpf_object__for_each_map(map, file->object) {
		if (bpf_map__type(map) == BPF_MAP_TYPE_STACK_TRACE)
			complete_stack_map(map);
		if (bpf_map__type(map) == BPF_MAP_TYPE_PERF_EVENT_ARRAY)
			complete_event_array(map);
		if (bpf_map__type(map) == BPF_MAP_TYPE_STRUCT_OPS)
			bpf_map__set_autocreate(map, false);
		/* Never pin: a run must leave nothing behind, nor alter another tool's map. */
		if (tell && bpf_map__pin_path(map))
			pr_notice("%s: the map %s is this run's own, and is not pinned at %s",
				  file->path, bpf_map__name(map), bpf_map__pin_path(map));
		bpf_map__set_pin_path(map, NULL);
		if (check_size(map, err))
			return error__code(err);
		if ((bpf_map__type(map) == BPF_MAP_TYPE_PERF_EVENT_ARRAY ||
		     bpf_map__type(map) == BPF_MAP_TYPE_RINGBUF) &&
		    create_ahead(map, err))
			return error__code(err);
	}
	return 0;
}
