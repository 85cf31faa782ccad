/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the special columns of a table: its stack IDs, its PID, and the one it is sorted by. */
#ifndef UTIL_TABLES_ROLES_H
#define UTIL_TABLES_ROLES_H

#include "util/tables/table.h"

/* @maps lists the maps of the object that @table belongs to. */
int roles__assign(struct table *table, const map_list_t *maps, struct error *err);

#endif
