/* SPDX-License-Identifier: GPL-2.0-only */
/* The maps of a loaded object, and what its programs do with the perf event arrays among them. */
#ifndef UTIL_OBJECT_MAP_LIST_H
#define UTIL_OBJECT_MAP_LIST_H

#include <linux/bpf.h>

#include "util/base/error.h"
#include "util/base/vec.h"

struct bpf_map;
struct bpf_object;

struct loaded_map {
	const struct bpf_map *map;
	const char *name;
	int fd; /* the object's; during the load, known only for maps that programs can send to */
	enum bpf_map_type type;
	u32 key_size, value_size, max_entries, flags;
	u32 key_type, value_type; /* in the object's BTF, or 0 */
	bool holds_globals;
	bool sent_to; /* by bpf_perf_event_output(), or it may be */
	bool read;    /* by bpf_perf_event_read() or bpf_perf_event_read_value() */

	/* What the wrappers of attach/gating.h know of a map that programs send to. */
	int counts_fd; /* of a struct map_counts, or negative */
	u32 counts_index;
	u32 stamp_magic;
	bool unwatched; /* a program sends without them */
};

typedef VEC(struct loaded_map) map_list_t;

/* Call it once the maps exist, and before any program is changed. The list lasts as long as
 * @object, and is freed with vec__exit(). */
int map_list__read(map_list_t *maps, const struct bpf_object *object, struct error *err);
/* Call it once the object is loaded. */
void map_list__read_fds(map_list_t *maps);
const struct loaded_map *map_list__find(const map_list_t *maps, const char *name);

#endif
