// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "util/base/put.h"
#include "util/print/escape.h"
#include "util/tables/cell.h"
#include "util/tables/histogram.h"
#include "util/tables/table-print.h"

#define GUTTER "  "

struct printer {
	const struct table_view *view;
	struct buf *out;
	struct buf cell;
};

/* Counts UTF-8 characters, not bytes. */
static long text_width(const struct buf *text)
{
	long width = 0;

	for (size_t i = 0; i < text->len; i++)
		width += (text->data[i] & 0xc0) != 0x80;
	return width;
}

/* Formats a cell, or the column's heading if @row is NULL. Returns its width. */
static long fill_cell(struct printer *printer, const struct table *table,
		      const struct column *column, const u64 *row)
{
	buf__truncate(&printer->cell, 0);
	if (row)
		named_cell__add(&printer->view->stacks, table, column, row, false, &printer->cell);
	else
		put__text(&printer->cell, column->field->name);
	return text_width(&printer->cell);
}

static void end_line(struct buf *out)
{
	while (out->len && out->data[out->len - 1] == ' ')
		buf__truncate(out, out->len - 1);
	put__text(out, "\n");
}

static void print_stacks(struct printer *printer, const struct table *table, const u64 *row)
{
	vec__for_each(column, &table->columns) {
		if (column->stacks)
			stack_cell__add(&printer->view->stacks, table, column, row, false,
					printer->out);
	}
}

static void print_line(struct printer *printer, const struct table *table, const u64 *row,
		       const long *widths)
{
	vec__for_each(column, &table->columns) {
		bool right = column->field->kind == VALUE_INTEGER && !column->field->is_array;
		long room = *widths++ - fill_cell(printer, table, column, row);

		if (column->stacks)
			continue;
		put__text(printer->out, GUTTER);
		put__repeat(printer->out, ' ', right ? room : 0);
		put__text(printer->out, buf__text(&printer->cell));
		put__repeat(printer->out, ' ', right ? 0 : room);
	}
	end_line(printer->out);
}

static void print_rest(struct printer *printer, size_t shown, size_t nr)
{
	if (!nr)
		put__text(printer->out, GUTTER "(empty)\n");
	else if (shown < nr)
		buf__printf(printer->out, GUTTER "(%zu more)\n", nr - shown);
}

static void print_rows(struct printer *printer, const struct table *table)
{
	const size_t nr = table_view__top(printer->view, table__nr_rows(table));
	long widths[2 * LAYOUT_FIELDS_MAX] = {};

	for (size_t c = 0; c < table->columns.nr; c++) {
		const struct column *column = &table->columns.items[c];

		widths[c] = fill_cell(printer, table, column, NULL);
		for (size_t i = 0; i < nr; i++)
			widths[c] = max(widths[c],
					fill_cell(printer, table, column, table__row(table, i)));
	}
	if (nr)
		print_line(printer, table, NULL, widths);
	for (size_t i = 0; i < nr; i++) {
		print_line(printer, table, table__row(table, i), widths);
		print_stacks(printer, table, table__row(table, i));
	}
	print_rest(printer, nr, table__nr_rows(table));
}

/*
 * Prints columns as NAME=VALUE: a histogram's labels, or else all. Returns whether it printed any.
 */
static bool print_pairs(struct printer *printer, const struct table *table, const u64 *row)
{
	bool any = false;

	vec__for_each(column, &table->columns) {
		if (column->stacks || (table->counts && !histogram__is_label(table, column)))
			continue;
		buf__printf(printer->out, "%s%s=", any ? " " : GUTTER, column->field->name);
		named_cell__add(&printer->view->stacks, table, column, row, false, printer->out);
		any = true;
	}
	return any;
}

static int print_histograms(struct printer *printer, const struct table *table, struct error *err)
{
	histograms_t histograms = {};
	int ret = histograms__collect(&histograms, table, err);
	size_t nr = table_view__top(printer->view, histograms.nr);

	for (size_t i = 0; !ret && i < nr; i++) {
		const struct histogram *histogram = &histograms.items[i];

		if (print_pairs(printer, table, histogram->row))
			end_line(printer->out);
		print_stacks(printer, table, histogram->row);
		bars__add(printer->out, GUTTER, &histogram->buckets);
		if (!histogram->total)
			print_rest(printer, 0, 0);
	}
	print_rest(printer, nr, histograms.nr);
	histograms__exit(&histograms);
	return ret;
}

static bool is_variable(const struct table *table)
{
	return table->is_global && !table->counts;
}

static void print_variables(struct printer *printer)
{
	int width = 0;

	vec__for_each(table, printer->view->tables)
		width = max(width, is_variable(table) ? (int)strlen(table->name) : 0);
	if (width)
		put__text(printer->out, "\nglobals:\n");
	vec__for_each(table, printer->view->tables) {
		if (!is_variable(table))
			continue;
		put__text(printer->out, GUTTER);
		escape__terminal(printer->out, table->name);
		put__repeat(printer->out, ' ', width - (long)strlen(table->name));
		if (table->columns.items->field->parent || table->columns.nr > 1) {
			print_pairs(printer, table, table__row(table, 0));
		} else {
			put__text(printer->out, GUTTER);
			named_cell__add(&printer->view->stacks, table, table->columns.items,
					table__row(table, 0), false, printer->out);
		}
		end_line(printer->out);
	}
}

int table_view__print_text(const struct table_view *view, struct buf *out, struct error *err)
{
	struct printer printer = { .view = view, .out = out };
	int ret = 0;

	vec__for_each(table, view->tables) {
		if (ret || is_variable(table))
			continue;
		put__text(out, "\n");
		escape__terminal(out, table->name);
		put__text(out, ":\n");
		if (table->counts)
			ret = print_histograms(&printer, table, err);
		else
			print_rows(&printer, table);
	}
	print_variables(&printer);
	out->failed |= printer.cell.failed;
	buf__exit(&printer.cell);
	return ret;
}
