/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints filled tables as text, JSON, folded stacks or a flame graph. */
#ifndef UTIL_TABLES_TABLE_PRINT_H
#define UTIL_TABLES_TABLE_PRINT_H

#include "util/tables/stack-cell.h"

struct table_view {
	const table_list_t *tables;
	u64 top; /* the most rows or histograms to show of each table, or 0 for all */
	struct stack_source stacks;
};

int table_view__print_text(const struct table_view *view, struct buf *out, struct error *err);
int table_view__print_json(const struct table_view *view, struct buf *out, struct error *err);
/*
 * Draws the tables that have stacks as a flame graph in @svg_path. If that is NULL, appends their
 * folded stacks to @out.
 */
int table_view__print_flames(const struct table_view *view, const char *svg_path, struct buf *out,
			     struct error *err);
/*
 * Returns the column that gives the weight of @table's stacks. Returns NULL if the table has no
 * stacks, or no integer in its value.
 */
const struct column *table__stack_weight(const struct table *table);

/* Returns how many of @nr rows or histograms to show. */
static inline size_t table_view__top(const struct table_view *view, size_t nr)
{
	return view->top ? min((u64)nr, view->top) : nr;
}

#endif
