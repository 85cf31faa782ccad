/* SPDX-License-Identifier: GPL-2.0-only */
/* The forms of tables that have their rows. */
#ifndef UTIL_TABLES_TABLE_PRINT_H
#define UTIL_TABLES_TABLE_PRINT_H

#include "util/tables/stack-cell.h"

struct table_view {
	const table_list_t *tables;
	u64 top; /* rows or histograms of each, or 0 for all */
	struct stack_source stacks;
};

int table_view__print_text(const struct table_view *view, struct buf *out, struct error *err);
int table_view__print_json(const struct table_view *view, struct buf *out, struct error *err);
/* Draws the tables with stacks in @svg_path or, if that is NULL, adds their folded stacks. */
int table_view__print_flames(const struct table_view *view, const char *svg_path, struct buf *out,
			     struct error *err);
/* The column that weighs the stacks of @table. NULL if it has no stacks, or no such number. */
const struct column *table__stack_weight(const struct table *table);

/* How many of @nr rows or histograms are shown. */
static inline size_t table_view__top(const struct table_view *view, size_t nr)
{
	return view->top ? min((u64)nr, view->top) : nr;
}

#endif
