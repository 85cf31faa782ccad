// SPDX-License-Identifier: GPL-2.0-only
#include "util/tables/table.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <string.h>

/* A batch must be able to hold the longest chain of a hash map. */
#define BATCH_BYTES (4 * MiB)
#define BATCH_LEAST 64

bool map__is_per_cpu(const struct loaded_map *map)
{
	return map->type == BPF_MAP_TYPE_PERCPU_ARRAY || map->type == BPF_MAP_TYPE_PERCPU_HASH ||
	       map->type == BPF_MAP_TYPE_LRU_PERCPU_HASH;
}

static bool is_array(const struct loaded_map *map)
{
	return map->type == BPF_MAP_TYPE_ARRAY || map->type == BPF_MAP_TYPE_PERCPU_ARRAY;
}

bool map__has_rows(const struct loaded_map *map)
{
	return is_array(map) || map__is_per_cpu(map) || map->type == BPF_MAP_TYPE_HASH ||
	       map->type == BPF_MAP_TYPE_LRU_HASH;
}

static int add_columns(struct table *table, const struct layout *layout)
{
	vec__for_each(field, &layout->fields) {
		const struct column column = { field, layout == &table->key, table->row_words,
					       NULL };

		if (field->count && vec__append(&table->columns, column))
			return -ENOMEM;
		table->row_words += column__is_packed(&column) ?
					    DIV_ROUND_UP(field->count, sizeof(u64)) :
					    field->count;
	}
	return 0;
}

int table__add_columns(struct table *table, struct error *err)
{
	if (add_columns(table, &table->key) || add_columns(table, &table->value))
		return error__nomem(err);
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

static bool is_zero(const void *data, size_t size)
{
	const u8 *bytes = data;

	return !size || (!*bytes && memcmp(bytes, bytes + 1, size - 1) == 0);
}

/* Adds one CPU's share. What cannot be added up comes from the first CPU that has it. */
static void add_cell(const struct column *column, const u8 *data, u64 *row)
{
	const struct layout_field *field = column->field;
	const u8 *from = data + field->bit_offset / 8;
	u64 *cell = row + column->at;

	if (column__is_packed(column)) {
		if (is_zero(cell, field->count))
			memcpy(cell, from,
			       field->kind == VALUE_STRING ?
				       strnlen((const char *)from, field->count) :
				       field->count);
		return;
	}
	for (u32 i = 0; i < field->count; i++) {
		if (!cell[i] || (field->kind == VALUE_INTEGER && !column->stacks))
			cell[i] += layout_field__read(field, data, i);
	}
}

/* The kernel hands out a value for each possible CPU, each padded to a word. */
static size_t cpu_stride(const struct loaded_map *map)
{
	return map__is_per_cpu(map) ? round_up(map->value_size, sizeof(u64)) : map->value_size;
}

static size_t value_bytes(const struct loaded_map *map)
{
	return cpu_stride(map) * (map__is_per_cpu(map) ? max(libbpf_num_possible_cpus(), 1) : 1);
}

static void add_row(struct table *table, const u8 *key, const u8 *value)
{
	const size_t start = table->rows.len, stride = cpu_stride(table->map);
	const size_t size = value_bytes(table->map);
	u64 *row;

	buf__add_zeroes(&table->rows, table->row_words * sizeof(u64));
	if (table->rows.failed)
		return;
	row = (u64 *)(table->rows.data + start);
	vec__for_each(column, &table->columns) {
		if (column->in_key)
			add_cell(column, key, row);
		for (size_t at = 0; !column->in_key && at < size; at += stride)
			add_cell(column, value + at + table->offset, row);
	}
}

/* An array has no way to be read and cleared in one step, so the two are kept close together. */
static int take_array_entry(struct table *table, const u8 *key, u8 *value, const u8 *zeroes)
{
	const struct loaded_map *map = table->map;

	if (!table->is_global && map->max_entries > 1 && is_zero(value, value_bytes(map)))
		return 0;
	if (zeroes && (bpf_map_lookup_elem(map->fd, key, value) ||
		       bpf_map_update_elem(map->fd, key, zeroes, BPF_EXIST)))
		return -errno;
	add_row(table, key, value);
	return 0;
}

/* In batches, since a walk by keys starts over whenever a program deletes the current one. */
static int read_batches(struct table *table, bool clear, u32 batch, u8 *keys, u8 *values)
{
	const struct loaded_map *map = table->map;
	const size_t size = value_bytes(map);
	const u8 *zeroes = clear ? values + batch * size : NULL;
	u64 position = 0;
	int ret = 0;

	for (void *from = NULL; !ret; from = &position) {
		u32 count = batch;

		ret = (clear && !is_array(map) ? bpf_map_lookup_and_delete_batch :
						 bpf_map_lookup_batch)(map->fd, from, &position,
								       keys, values, &count, NULL);
		for (size_t i = 0; i < count && (!ret || ret == -ENOENT); i++) {
			const u8 *key = keys + i * map->key_size;

			if (is_array(map))
				ret = take_array_entry(table, key, values + i * size, zeroes) ?:
												ret;
			else
				add_row(table, key, values + i * size);
		}
	}
	return ret == -ENOENT ? 0 : ret;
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

/* A value's numbers go from large to small. All else, and what is equal so far, goes up. */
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

int table__read(struct table *table, bool clear, struct error *err)
{
	const struct loaded_map *map = table->map;
	const size_t size = value_bytes(map);
	const u32 batch = min((u64)map->max_entries,
			      max((u64)(BATCH_BYTES / (size + map->key_size)), (u64)BATCH_LEAST));
	u8 *keys = calloc(batch, map->key_size), *values = calloc(batch + 1, size);
	int ret = -ENOMEM;

	buf__truncate(&table->rows, 0);
	if (keys && values)
		ret = read_batches(table, clear && !table->is_global, batch, keys, values);
	free(keys);
	free(values);
	if (ret || table->rows.failed)
		return error__sys(err, ret ? -ret : ENOMEM, "cannot read %s", table->name);
	table->was_full |= !is_array(map) && table__nr_rows(table) >= map->max_entries;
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
