/* SPDX-License-Identifier: GPL-2.0-only */
/* The two forms of tables that have been read. */
#ifndef UTIL_TABLES_TABLE_PRINT_H
#define UTIL_TABLES_TABLE_PRINT_H

#include "util/tables/tables.h"

int tables__print_text(struct tables *tables, struct buf *out, struct error *err);
int tables__print_json(struct tables *tables, struct buf *out, struct error *err);

/* How many of @nr rows or histograms --top leaves. */
static inline size_t tables__top(const struct tables *tables, size_t nr)
{
	return tables->opts->top ? min((u64)nr, tables->opts->top) : nr;
}

#endif
