/* SPDX-License-Identifier: GPL-2.0-only */
/* One column of one row, as text for a terminal or as JSON. */
#ifndef UTIL_TABLES_CELL_H
#define UTIL_TABLES_CELL_H

#include "util/tables/table.h"

/* A stack ID and a symbol are numbers here. */
void cell__add(const struct table *table, const struct column *column, const u64 *row, bool json,
	       struct buf *out);
/* Escaped for a terminal, or as a JSON string. */
void cell__add_text(const char *text, size_t len, bool json, struct buf *out);

#endif
