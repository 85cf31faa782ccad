/* SPDX-License-Identifier: GPL-2.0-only */
/* A stack ID in a table, as the frames that it stands for. */
#ifndef UTIL_TABLES_STACK_CELL_H
#define UTIL_TABLES_STACK_CELL_H

#include "util/tables/table.h"

struct frames;

struct stack_source {
	const struct snapshots *snapshots;
	struct frames *frames;
};

/*
 * Adds the frames of a column of stack IDs, the innermost first: each on a line of its own, or as
 * an array in JSON. A frame is SYMBOL+0xOFFSET, or else its address.
 */
void stack_cell__add(const struct stack_source *source, const struct table *table,
		     const struct column *column, const u64 *row, bool json, struct buf *out);

#endif
