// SPDX-License-Identifier: GPL-2.0-only
#include "util/tables/table.h"

#include <string.h>

static int add_columns(struct table *table, const struct layout *layout, struct error *err)
{
	vec__for_each(field, &layout->fields) {
		struct column column = { field, layout == &table->key, .at = table->row_words };

		if (field->kind == VALUE_STRING &&
		    layout__find_counter(layout, field, &column.counter, err))
			return error__code(err);
		if (field->count && vec__append(&table->columns, column))
			return error__nomem(err);
		table->row_words += column__is_packed(&column) ?
					    DIV_ROUND_UP(field->count, sizeof(u64)) :
					    field->count;
	}
	return 0;
}

int table__add_columns(struct table *table, struct error *err)
{
	if (add_columns(table, &table->key, err) || add_columns(table, &table->value, err))
		return error__code(err);
	return table->row_words ? 0 : error__set(err, EINVAL, "its type has no members");
}

const struct column *table__find_column(const struct table *table, const char *name)
{
	const struct layout_field *field =
		layout__find(&table->value, name) ?: layout__find(&table->key, name);

	vec__for_each(column, &table->columns) {
		if (column->field == field)
			return column;
	}
	return NULL;
}

/*
 * Adds one CPU's copy to @row. Integers are summed. Anything else is taken from the first CPU on
 * which it is not zero.
 */
static void add_cell(const struct column *column, const u8 *data, u64 *row)
{
	const struct layout_field *field = column->field;
	const u8 *from = data + field->bit_offset / 8;
	u64 *cell = row + column->at;

	if (column__is_packed(column)) {
		if (is_all_zero(cell, field->count))
			memcpy(cell, from,
			       field->kind == VALUE_STRING ?
				       strnlen((const char *)from,
					       layout_field__limit(column->counter, data,
								   field->count)) :
				       field->count);
		return;
	}
	for (u32 i = 0; i < field->count; i++) {
		if (!cell[i] || (field->kind == VALUE_INTEGER && !column->stacks))
			cell[i] += layout_field__read(field, data, i);
	}
}

static void add_row(struct table *table, const struct snapshot *snapshot, size_t entry)
{
	const size_t start = table->rows.len;
	u64 *row;

	buf__add_zeroes(&table->rows, table->row_words * sizeof(u64));
	if (table->rows.failed)
		return;
	row = (u64 *)(table->rows.data + start);
	vec__for_each(column, &table->columns) {
		if (column->in_key)
			add_cell(column, snapshot__key(snapshot, entry), row);
		for (u32 copy = 0; !column->in_key && copy < snapshot->nr_copies; copy++)
			add_cell(column, snapshot__value(snapshot, entry, copy) + table->offset,
				 row);
	}
}

int column__compare(const struct column *column, const u64 *a, const u64 *b)
{
	const u64 sign = column->field->is_signed ? 1ULL << 63 : 0;

	a += column->at;
	b += column->at;
	if (column__is_packed(column))
		return memcmp(a, b, column->field->count);
	for (u32 i = 0; i < column->field->count; i++) {
		if (a[i] != b[i])
			return (a[i] ^ sign) < (b[i] ^ sign) ? -1 : 1;
	}
	return 0;
}

/*
 * Sorts by @table->order: largest first for a number in the value, otherwise ascending. Ties are
 * broken by all columns, ascending.
 */
static int compare_rows(const void *a, const void *b, void *arg)
{
	const struct table *table = arg;
	const struct column *order = table->order;
	int ret = 0;

	if (order)
		ret = order->in_key || column__is_packed(order) ? column__compare(order, a, b) :
								  column__compare(order, b, a);
	vec__for_each(column, &table->columns)
		ret = ret ?: column__compare(column, a, b);
	return ret;
}

int table__fill(struct table *table, const struct snapshot *snapshot, struct error *err)
{
	const size_t nr = snapshot ? snapshot__nr_entries(snapshot) : 0;

	if (!snapshot || (table->is_global && nr != 1))
		return error__set(err, ENOENT, "there is no snapshot of %s", table->name);
	buf__truncate(&table->rows, 0);
	for (size_t i = 0; i < nr; i++)
		add_row(table, snapshot, i);
	if (table->rows.failed)
		return error__nomem(err);
	table->was_full |= !loaded_map__is_array(table->map) && nr >= table->map->max_entries;
	if (table->rows.len)
		qsort_r(table->rows.data, table__nr_rows(table), table->row_words * sizeof(u64),
			compare_rows, table);
	return 0;
}

void table__exit(struct table *table)
{
	layout__exit(&table->key);
	layout__exit(&table->value);
	vec__exit(&table->columns);
	buf__exit(&table->rows);
	free(table->name);
}
