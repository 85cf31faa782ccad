// SPDX-License-Identifier: GPL-2.0-only
#include "util/print/report-columns.h"

#include "util/base/put.h"
#include "util/print/escape.h"

/* perf's minimum width of the dso column when some row has no symbol. */
#define NAMELESS_DSO_WIDTH 16

static void add_symbol(const struct function *function, struct buf *out)
{
	const char level[] = { '[', function->level, ']', ' ' };

	buf__add(out, level, sizeof(level));
	if (function->name) {
		escape__terminal(out, function->name);
	} else {
		put__text(out, function->start ? "0x" : "");
		put__hex(out, function->start, 16, '0');
	}
}

void report_column__add_text(const struct report_column *column, const struct hist_entry *entry,
			     struct buf *out)
{
	const struct function *function = &entry->function;

	switch (column->key->kind) {
	case SORT_COMM:
		escape__terminal(out, entry->comm);
		break;
	case SORT_THREAD:
		put__signed(out, entry->tally->key->tid, 7, ' ');
		put__text(out, ":");
		escape__terminal(out, machine__find_thread(&entry->hist->profile->analysis->machine,
							   entry->tally->key->tid)
					      ->comm);
		break;
	case SORT_CPU:
		put__signed(out, entry->tally->key->cpu, 3, '0');
		break;
	case SORT_DSO:
		escape__terminal(out, function->dso ? function->dso->short_name : "[unknown]");
		break;
	case SORT_SYM:
		add_symbol(function, out);
		break;
	case SORT_SRCLINE:
		escape__terminal(out, entry->srcline);
		break;
	case SORT_TRACE:
	case SORT_FIELD:
		escape__terminal(out, entry->tally->key->values[column->index]->text);
		break;
	}
}

void report_column__measure(struct report_column *column, const struct hist *hist,
			    struct buf *scratch)
{
	const struct sort_key *key = column->key;

	column->width = strlen(key->title);
	if (key->kind == SORT_FIELD) {
		const struct tep_format_field *field = key->fields[hist->leader->index];
		size_t size = (u8)field->size;

		/* Room for any value in hex. */
		column->width = max(column->width, field__is_string(field) ? size : 2 * size + 2);
	}
	/* This order is that of the entries in memory, so it is faster than the sorted one. */
	hash_map__for_each(const struct hist_entry, entry, &hist->by_key) {
		buf__truncate(scratch, 0);
		report_column__add_text(column, entry, scratch);
		column->width = max(column->width, scratch->len);
		if (key->kind == SORT_DSO && !entry->function.name)
			column->width = max_t(size_t, column->width, NAMELESS_DSO_WIDTH);
	}
}

void report_column__add_title(const struct report_column *column, struct buf *out)
{
	long room = column->width - strlen(column->key->title);
	bool right = column->key->kind == SORT_FIELD;

	put__repeat(out, ' ', right ? room : 0);
	escape__terminal(out, column->key->title);
	put__repeat(out, ' ', right ? 0 : room);
}

void report_column__add_cell(const struct report_column *column, const struct hist_entry *entry,
			     bool last, struct buf *out)
{
	enum sort_kind kind = column->key->kind;
	size_t start = out->len;

	report_column__add_text(column, entry, out);
	if (kind == SORT_FIELD) {
		long room = column->width - (out->len - start);

		buf__truncate(out, start);
		put__repeat(out, ' ', room);
		report_column__add_text(column, entry, out);
	}
	if (kind == SORT_SYM && entry->function.inlined)
		put__text(out, " (inlined)");
	if (!last || kind == SORT_COMM || kind == SORT_THREAD || kind == SORT_DSO)
		put__repeat(out, ' ', column->width - (out->len - start));
}
