// SPDX-License-Identifier: GPL-2.0-only
/* Prints perf diff's table, with the absolute weights added between the shares and the keys. */
#include <math.h>

#include "util/base/put.h"
#include "util/compare/diff.h"
#include "util/print/escape.h"

/* Limits the dots under the last title: one long C++ name would make them wrap over many lines. */
#define LAST_DOTS_MAX ((size_t)40)

enum {
	BASELINE,
	DELTA,
	BEFORE,
	AFTER,
	CHANGE,
	NR_NUMBERS
};

struct table {
	const struct diff_event *event;
	VEC(struct diff_row *) rows;
	size_t widths[NR_NUMBERS + MAX_SORT_KEYS];
	struct buf cell;
};

static double share(const struct diff_event *event, const struct diff_row *row, enum diff_side side)
{
	return event->totals[side] ? 100.0 * row->weights[side] / event->totals[side] : 0;
}

static int compare_rows(const void *left, const void *right)
{
	const struct diff_row *a = *(struct diff_row *const *)left,
			      *b = *(struct diff_row *const *)right;
	/* Round first, so that two rows that swap their shares compare as equal. */
	int order = COMPARE(llround(fabs(b->delta) * 1e9), llround(fabs(a->delta) * 1e9));

	order = order ?: COMPARE(b->weights[DIFF_AFTER], a->weights[DIFF_AFTER]);
	for (int i = 0; !order && i < MAX_SORT_KEYS && a->cells[i]; i++)
		order = strcmp(a->cells[i], b->cells[i]);
	return order;
}

static void add_change(struct buf *out, const u64 weights[NR_DIFF_SIDES], enum unit unit)
{
	put__text(out, weights[DIFF_AFTER] > weights[DIFF_BEFORE] ? "+" : "");
	unit__add(out, (long double)weights[DIFF_AFTER] - weights[DIFF_BEFORE], unit);
}

/* Formats a cell, or the column's title if @row is NULL. */
static void fill_cell(struct table *table, const struct diff_row *row, int column)
{
	static const char *const titles[] = { "Baseline", "Delta Abs", "Before", "After",
					      "Change" };
	const struct diff_event *event = table->event;
	struct buf *cell = &table->cell;

	buf__truncate(cell, 0);
	if (!row)
		escape__terminal(cell, column < NR_NUMBERS ? titles[column] :
							     event->titles[column - NR_NUMBERS]);
	else if (column >= NR_NUMBERS)
		put__text(cell, row->cells[column - NR_NUMBERS]);
	else if (column == BASELINE && row->seen[DIFF_BEFORE])
		buf__printf(cell, "%.2f%%", share(event, row, DIFF_BEFORE));
	else if (column == DELTA)
		buf__printf(cell, "%+.2f%%", row->delta);
	else if (column == CHANGE)
		add_change(cell, row->weights, event->unit);
	else if (column != BASELINE && row->seen[column - BEFORE])
		unit__add(cell, row->weights[column - BEFORE], event->unit);
}

static bool is_shown(const struct table *table, int column)
{
	return column < NR_NUMBERS || table->event->titles[column - NR_NUMBERS];
}

static void add_line(struct table *table, const struct diff_row *row, bool dots, struct buf *out)
{
	for (int column = 0; column < NR_NUMBERS + table->event->nr_keys; column++) {
		const bool is_last = column + 1 == NR_NUMBERS + table->event->nr_keys;
		long room;

		if (!is_shown(table, column))
			continue;
		fill_cell(table, row, column);
		room = table->widths[column] - table->cell.len;
		put__text(out, column || row ? "  " : "# ");
		if (dots) {
			put__repeat(out, '.',
				    is_last ? min(table->widths[column], LAST_DOTS_MAX) :
					      table->widths[column]);
			continue;
		}
		put__repeat(out, ' ', column < NR_NUMBERS ? room : 0);
		put__text(out, buf__text(&table->cell));
		if (!is_last)
			put__repeat(out, ' ', column < NR_NUMBERS ? 0 : room);
	}
	put__text(out, "\n");
	out->failed |= table->cell.failed;
}

static void add_heading(struct table *table, struct buf *out)
{
	const struct diff_event *event = table->event;

	put__text(out, "# Event '");
	escape__terminal(out, event->name);
	put__text(out, "'\n# Total: ");
	unit__add(out, event->totals[DIFF_BEFORE], event->unit);
	put__text(out, " before, ");
	unit__add(out, event->totals[DIFF_AFTER], event->unit);
	put__text(out, " after, ");
	add_change(out, event->totals, event->unit);
	put__text(out, "\n#\n");
	add_line(table, NULL, false, out);
	add_line(table, NULL, true, out);
	put__text(out, "#\n");
}

static int choose_rows(struct table *table, double percent_limit)
{
	const struct diff_event *event = table->event;

	hash_map__for_each(struct diff_row, row, &event->rows) {
		const double before = share(event, row, DIFF_BEFORE);
		const double after = share(event, row, DIFF_AFTER);

		row->delta = after - before;
		if (max(before, after) >= percent_limit && vec__append(&table->rows, row))
			return -ENOMEM;
	}
	vec__sort(&table->rows, compare_rows);
	for (int column = 0; column < NR_NUMBERS + event->nr_keys; column++) {
		for (size_t i = 0; is_shown(table, column) && i <= table->rows.nr; i++) {
			fill_cell(table, i < table->rows.nr ? table->rows.items[i] : NULL, column);
			table->widths[column] = max(table->widths[column], table->cell.len);
		}
	}
	return 0;
}

int diff__print(struct diff *diff, double percent_limit, bool quiet, struct text_stream *out,
		struct error *err)
{
	int ret = 0;

	hash_map__for_each(struct diff_event, event, &diff->events) {
		struct table table = { .event = event };

		if (ret || !diff_event__is_common(event) || !event->rows.nr)
			continue;
		ret = choose_rows(&table, percent_limit) ? error__nomem(err) : 0;
		if (!quiet)
			add_heading(&table, &out->buf);
		vec__for_each(row, &table.rows) {
			add_line(&table, *row, false, &out->buf);
			ret = ret ?: text_stream__step(out, err);
		}
		put__text(&out->buf, "\n");
		vec__exit(&table.rows);
		buf__exit(&table.cell);
	}
	return ret;
}
