/* SPDX-License-Identifier: GPL-2.0-only */
/* Takes snapshots of loaded maps. It is the only part of util/tables that calls the kernel. */
#ifndef UTIL_TABLES_MAP_READ_H
#define UTIL_TABLES_MAP_READ_H

#include "util/tables/table.h"

/*
 * Replaces @snapshots with those of the maps of @tables, and of the stacks that they refer to. With
 * @clear, all maps but those of globals and stacks start afresh.
 */
int map_read__tables(struct snapshots *snapshots, const table_list_t *tables, bool clear,
		     struct error *err);
/*
 * Adds the snapshot of one map, and takes the bytes that it has read from *@room. Returns 0, -EFBIG
 * if there are more than that, or another negative errno.
 */
int map_read__within(struct snapshots *snapshots, const struct loaded_map *map, u64 *room);

#endif
