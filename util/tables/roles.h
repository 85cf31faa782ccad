/* SPDX-License-Identifier: GPL-2.0-only */
/* Which columns are stack IDs, which is their process, and which one the rows go by. */
#ifndef UTIL_TABLES_ROLES_H
#define UTIL_TABLES_ROLES_H

#include "util/tables/table.h"

/* @maps is those of the table's object. */
int roles__assign(struct table *table, const map_list_t *maps, struct error *err);

#endif
