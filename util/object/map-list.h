/* SPDX-License-Identifier: GPL-2.0-only */
/* Lists the maps of a loaded object, and finds how its programs use the perf event arrays. */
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
	int fd; /* owned by the object; during the load, valid only for output maps */
	enum bpf_map_type type;
	u32 key_size, value_size, max_entries, flags;
	u32 key_type, value_type; /* type IDs in the object's BTF, or 0 */
	bool holds_globals;
	bool sent_to; /* may be passed to bpf_perf_event_output() */
	bool read;    /* is passed to bpf_perf_event_read() or bpf_perf_event_read_value() */

	/* For a map that programs send to: the state of its wrappers (see loader/gating.h). */
	int counts_fd; /* fd of the map that holds its struct map_counts, or negative */
	u32 counts_index;
	u32 stamp_magic;
	bool unwatched; /* some program sends to the map without the wrappers */
};

typedef VEC(struct loaded_map) map_list_t;

/*
 * Fills @maps from @object. Call it after the maps are created and before any program is rewritten.
 * The entries point into @object. Free the list with vec__exit().
 */
int map_list__read(map_list_t *maps, const struct bpf_object *object, struct error *err);
/* Updates the fds in @maps. Call it once the object is loaded. */
void map_list__read_fds(map_list_t *maps);
const struct loaded_map *map_list__find(const map_list_t *maps, const char *name);

#endif
