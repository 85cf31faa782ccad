/* SPDX-License-Identifier: GPL-2.0-only */
/* Takes snapshots of loaded BPF maps. No other part of util/tables reads maps from the kernel. */
#ifndef UTIL_TABLES_MAP_READ_H
#define UTIL_TABLES_MAP_READ_H

#include "util/tables/table.h"

/*
 * Replaces @snapshots with snapshots of the maps of @tables, and of the stacks that they refer to.
 * With @clear, also empties the maps, except for global variables and stack maps.
 */
int map_read__tables(struct snapshots *snapshots, const table_list_t *tables, bool clear,
		     struct error *err);
/*
 * Adds a snapshot of @map, and subtracts the bytes read from *@room. Returns 0, -EFBIG if the map
 * holds more than *@room bytes, or another negative errno.
 */
int map_read__within(struct snapshots *snapshots, const struct loaded_map *map, u64 *room);

#endif
