/* SPDX-License-Identifier: GPL-2.0-only */
/* One column of one row, as text for a terminal or as JSON. */
#ifndef UTIL_TABLES_CELL_H
#define UTIL_TABLES_CELL_H

#include "util/tables/stack-names.h"
#include "util/tables/table.h"

/* A stack ID is a number here. */
void cell__add(const struct table *table, const struct column *column, const u64 *row, bool json,
	       struct buf *out);

/*
 * Adds the frames of a column of stack IDs, the innermost first: each on a line of its own, or as
 * an array in JSON.
 */
void cell__add_stack(const struct table *table, const struct column *column, const u64 *row,
		     struct stack_names *names, bool json, struct buf *out);

#endif
