/* SPDX-License-Identifier: GPL-2.0-only */
/* A map or a global variable as rows and columns. */
#ifndef UTIL_TABLES_TABLE_H
#define UTIL_TABLES_TABLE_H

#include "util/btf/layout.h"
#include "util/tables/snapshot.h"

struct column {
	const struct layout_field *field;
	bool in_key;
	u32 at; /* in a row's words. A number takes one, and a string or bytes what they need */
	const struct loaded_map *stacks;    /* that its numbers are IDs in, or NULL */
	const struct layout_field *counter; /* that says how long its string is, or NULL */
};

struct table {
	char *name;
	const struct loaded_map *map;
	bool is_global; /* with one row, no key, and this place in the map's value: */
	u32 offset;
	struct layout key, value;
	VEC(struct column) columns; /* the key's first */
	u32 row_words;
	const struct column *order; /* or NULL */
	const struct column *pid;   /* whose user stacks a row has, or NULL */

	/*
	 * A histogram has counts. Its slots are a column of the key, or else
	 * the counts' indices.
	 */
	const struct column *counts, *slot;
	u64 step; /* the width of a slot, or 0 for powers of two */

	struct buf rows;
	bool was_full;
};

typedef VEC(struct table) table_list_t;

/* Makes the columns of the key's and the value's layouts. */
int table__add_columns(struct table *table, struct error *err);
/* Prefers the value's. Returns NULL if there is none. */
const struct column *table__find_column(const struct table *table, const char *name);
/* Replaces the rows with those of @snapshot, in their order. A NULL @snapshot is an error. */
int table__fill(struct table *table, const struct snapshot *snapshot, struct error *err);
void table__exit(struct table *table);

/* Whether a column holds bytes, and not a word for each element. */
static inline bool column__is_packed(const struct column *column)
{
	return column->field->kind == VALUE_STRING || column->field->kind == VALUE_BYTES;
}

/* Like strcmp(). */
int column__compare(const struct column *column, const u64 *a, const u64 *b);

static inline size_t table__nr_rows(const struct table *table)
{
	return table->rows.len / (table->row_words * sizeof(u64));
}

static inline const u64 *table__row(const struct table *table, size_t index)
{
	return (const u64 *)table->rows.data + index * table->row_words;
}

#endif
