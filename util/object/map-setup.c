// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/map-setup.h"

#include <bpf/libbpf.h>

#include "util/base/log.h"

/* The kernel takes only one size of key and value, and a CPU without a place loses its output. */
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

/* The kernel would say no more than EINVAL. */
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
	case BPF_MAP_TYPE_STACK_TRACE:
	case BPF_MAP_TYPE_LRU_HASH:
	case BPF_MAP_TYPE_LRU_PERCPU_HASH:
	case BPF_MAP_TYPE_RINGBUF:
		error__set(err, EINVAL, "the map %s has no size", bpf_map__name(map));
		return error__hint(err, "add __uint(max_entries, N) to it, with N its number of %s",
				   type == BPF_MAP_TYPE_RINGBUF ? "bytes" : "entries");
	default:
		return 0;
	}
}

int map_setup__apply(const struct bpf_file *file, bool tell, struct error *err)
{
	struct bpf_map *map;

	bpf_object__for_each_map(map, file->object) {
		if (bpf_map__type(map) == BPF_MAP_TYPE_PERF_EVENT_ARRAY)
			complete_event_array(map);
		if (bpf_map__type(map) == BPF_MAP_TYPE_STRUCT_OPS)
			bpf_map__set_autocreate(map, false);
		/* A run leaves nothing behind, and changes nothing that another tool has pinned. */
		if (tell && bpf_map__pin_path(map))
			pr_notice("%s: the map %s is this run's own, and is not pinned at %s",
				  file->path, bpf_map__name(map), bpf_map__pin_path(map));
		bpf_map__set_pin_path(map, NULL);
		if (check_size(map, err))
			return error__code(err);
	}
	return 0;
}
