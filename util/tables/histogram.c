// SPDX-License-Identifier: GPL-2.0-only
#include "util/tables/histogram.h"

/* A run of more empty slots than this is left out. */
#define GAP_MAX	       16
#define LOG2_SLOT_LAST 63

int table__make_histogram(struct table *table, u64 step, struct error *err)
{
	const struct column *array = NULL, *number = NULL, *last_key = NULL;

	vec__for_each(column, &table->columns) {
		if (column->in_key)
			last_key = column;
		else if (column->field->kind == VALUE_INTEGER && column->field->is_array)
			array = array ?: column;
		else if (column->field->kind == VALUE_INTEGER)
			number = number ?: column;
	}
	table->step = step;
	table->counts = array ?: number;
	table->slot = array ? NULL : last_key;
	table->order = NULL;
	if (array || (number && last_key && last_key->field->kind == VALUE_INTEGER &&
		      !last_key->field->is_array))
		return 0;
	error__set(err, EINVAL, "%s cannot be drawn as a histogram", table->name);
	return error__hint(
		err,
		"that takes a count as the value and a slot at the key's end, or an array of counts in the value");
}

static int add_bucket(struct histogram *histogram, u64 step, __int128 slot, u64 count)
{
	struct bucket bucket = { slot * step, (slot + 1) * step - 1, count };

	if (!step) {
		bucket.low = slot ? (__int128)1 << slot : 0;
		bucket.high = ((__int128)2 << slot) - 1;
	}
	histogram->total += count;
	return vec__append(&histogram->buckets, bucket);
}

/* Slots must be added in ascending order. *@last is the previous slot. */
static int add_slot(struct histogram *histogram, u64 step, __int128 slot, u64 count, __int128 *last)
{
	int ret = 0;

	if (!count)
		return 0;
	if (!step && (slot < 0 || slot > LOG2_SLOT_LAST))
		return -ERANGE;
	if (histogram->buckets.nr && slot - *last - 1 <= GAP_MAX) {
		while (!ret && ++*last < slot)
			ret = add_bucket(histogram, step, *last, 0);
	}
	*last = slot;
	return ret ?: add_bucket(histogram, step, slot, count);
}

static bool same_labels(const struct table *table, const u64 *a, const u64 *b)
{
	vec__for_each(column, &table->columns) {
		if (histogram__is_label(table, column) && column__compare(column, a, b))
			return false;
	}
	return true;
}

static int add_row(histograms_t *histograms, const struct table *table, const u64 *row,
		   __int128 *last)
{
	struct histogram *histogram =
		histograms->nr ? &histograms->items[histograms->nr - 1] : NULL;
	const u64 *counts = row + table->counts->at;
	int ret = 0;

	if (!histogram || !same_labels(table, histogram->row, row))
		histogram = vec__push(histograms);
	if (!histogram)
		return -ENOMEM;
	histogram->row = row;
	if (table->slot) {
		u64 slot = row[table->slot->at];

		return add_slot(histogram, table->step,
				table->slot->field->is_signed ? (__int128)(s64)slot :
								(__int128)slot,
				*counts, last);
	}
	for (u32 i = 0; !ret && i < table->counts->field->count; i++)
		ret = add_slot(histogram, table->step, i, counts[i], last);
	return ret;
}

static int compare_totals(const void *left, const void *right)
{
	const struct histogram *a = left, *b = right;

	if (a->total != b->total)
		return a->total < b->total ? 1 : -1;
	return COMPARE(a->row, b->row);
}

int histograms__collect(histograms_t *histograms, const struct table *table, struct error *err)
{
	__int128 last = 0;
	int ret = 0;

	for (size_t i = 0; !ret && i < table__nr_rows(table); i++)
		ret = add_row(histograms, table, table__row(table, i), &last);
	if (!table->order)
		vec__sort(histograms, compare_totals);
	if (ret != -ERANGE)
		return ret ? error__nomem(err) : 0;
	error__set(err, ERANGE, "%s has a slot outside 0 to %d, which is no logarithm", table->name,
		   LOG2_SLOT_LAST);
	return error__hint(err, "for slots of one width, give --hist %s=WIDTH", table->name);
}

void histograms__exit(histograms_t *histograms)
{
	vec__for_each(histogram, histograms)
		vec__exit(&histogram->buckets);
	vec__exit(histograms);
}
