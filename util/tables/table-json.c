// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "util/print/json.h"
#include "util/tables/cell.h"
#include "util/tables/histogram.h"
#include "util/tables/table-print.h"

/*
 * Prints the key of @row if @key is set, or else its value. A struct becomes a JSON object. With a
 * @name, prints it as a member. Prints nothing if it has no columns to show.
 */
static void print_part(const struct table_view *view, const struct table *table, const u64 *row,
		       bool key, const char *name, struct buf *out)
{
	const struct layout *layout = key ? &table->key : &table->value;
	const bool lone = layout->fields.nr == 1 && !layout->fields.items->parent;
	bool any = false;

	vec__for_each(column, &table->columns) {
		if (column->in_key != key || (table->counts && !histogram__is_label(table, column)))
			continue;
		if (!any && name)
			json__add_name(out, name);
		put__text(out, any || lone ? "" : "{");
		any = true;
		if (!lone)
			json__add_name(out, column->field->name);
		if (column->stacks)
			stack_cell__add(&view->stacks, table, column, row, true, out);
		else
			named_cell__add(&view->stacks, table, column, row, true, out);
		put__text(out, ",");
	}
	if (any && !lone)
		json__close(out, "},");
}

static void start_row(const struct table_view *view, const struct table *table, const u64 *row,
		      struct buf *out)
{
	put__text(out, "{");
	print_part(view, table, row, true, "key", out);
	print_part(view, table, row, false, "value", out);
}

static int print_histograms(const struct table_view *view, const struct table *table,
			    struct buf *out, struct error *err)
{
	histograms_t histograms = {};
	int ret = histograms__collect(&histograms, table, err);

	for (size_t i = 0; !ret && i < table_view__top(view, histograms.nr); i++) {
		start_row(view, table, histograms.items[i].row, out);
		bars__add_json(out, &histograms.items[i].buckets);
		put__text(out, "},");
	}
	histograms__exit(&histograms);
	return ret;
}

static int print_table(const struct table_view *view, const struct table *table, struct buf *out,
		       struct error *err)
{
	int ret = 0;

	json__add_name(out, table->name);
	if (table->is_global && !table->counts) {
		print_part(view, table, table__row(table, 0), false, NULL, out);
		return 0;
	}
	put__text(out, "[");
	if (table->counts)
		ret = print_histograms(view, table, out, err);
	for (size_t i = 0; !table->counts && i < table_view__top(view, table__nr_rows(table));
	     i++) {
		start_row(view, table, table__row(table, i), out);
		json__close(out, "},");
	}
	json__close(out, "],");
	return ret;
}

int table_view__print_json(const struct table_view *view, struct buf *out, struct error *err)
{
	for (int globals = 0; globals < 2; globals++) {
		put__text(out, globals ? ",\"globals\":{" : "\"maps\":{");
		vec__for_each(table, view->tables) {
			if (table->is_global == globals && print_table(view, table, out, err))
				return error__code(err);
		}
		json__close(out, "}");
	}
	return 0;
}
