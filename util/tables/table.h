/* SPDX-License-Identifier: GPL-2.0-only */
/* A BPF map or a global variable, as rows and columns. */
#ifndef UTIL_TABLES_TABLE_H
#define UTIL_TABLES_TABLE_H

#include "util/btf/layout.h"
#include "util/tables/snapshot.h"

struct column {
	const struct layout_field *field;
	bool in_key;
	/*
	 * The column's offset in a row, in u64 words. A number takes one word. A string or bytes
	 * take as many as they need.
	 */
	u32 at;
	const struct loaded_map *stacks;    /* for stack IDs, their stack map; or NULL */
	const struct layout_field *counter; /* holds the string's length; or NULL */
};

struct table {
	char *name;
	const struct loaded_map *map;
	bool is_global; /* a global has one row and no key, and is at @offset in the map's value */
	u32 offset;
	struct layout key, value;
	VEC(struct column) columns; /* the key's columns come first */
	u32 row_words;
	const struct column *order; /* the column to sort by, or NULL */
	const struct column *pid;   /* the PID for a row's user stacks, or NULL */

	/*
	 * @counts is set only in a histogram. @slot is the key column that numbers the slots, or
	 * NULL if @counts is an array that is indexed by slot.
	 */
	const struct column *counts, *slot;
	u64 step; /* the width of a slot, or 0 for powers of two */

	struct buf rows;
	bool was_full;
};

typedef VEC(struct table) table_list_t;

/* Creates @table's columns from the layouts of its key and its value. */
int table__add_columns(struct table *table, struct error *err);
/* Returns the column called @name, or NULL. A value's column is preferred to a key's. */
const struct column *table__find_column(const struct table *table, const char *name);
/* Replaces @table's rows with the entries of @snapshot, and sorts them. Fails if it is NULL. */
int table__fill(struct table *table, const struct snapshot *snapshot, struct error *err);
void table__exit(struct table *table);

/* Whether @column holds packed bytes, rather than one u64 for each element. */
static inline bool column__is_packed(const struct column *column)
{
	return column->field->kind == VALUE_STRING || column->field->kind == VALUE_BYTES;
}

/* Compares @column in the rows @a and @b, with a result like strcmp()'s. */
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
