/* SPDX-License-Identifier: GPL-2.0-only */
/* Formats one cell of a table, as text for a terminal or as JSON. */
#ifndef UTIL_TABLES_CELL_H
#define UTIL_TABLES_CELL_H

#include "util/tables/table.h"

/* Appends @column of @row. Stack IDs and symbols stay numbers here; stack-cell.h resolves them. */
void cell__add(const struct table *table, const struct column *column, const u64 *row, bool json,
	       struct buf *out);
/* Appends @text, escaped for a terminal or, with @json, as a JSON string. */
void cell__add_text(const char *text, size_t len, bool json, struct buf *out);

#endif
