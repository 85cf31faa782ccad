// SPDX-License-Identifier: GPL-2.0-only
#include "util/print/report.h"

#include "util/base/put.h"
#include "util/print/escape.h"
#include "util/print/report-columns.h"

#define PERCENT_WIDTH 8
#define SAMPLES_WIDTH 12

struct table {
	const struct report_conf *conf;
	struct hist hist;
	const struct weight *totals; /* one for each member of the group */
	unsigned int nr_members;
	struct report_column columns[MAX_SORT_KEYS];
	int nr_columns;
	struct text_stream *out;
	struct buf *buf;
};

static struct weight sum_totals(const struct profile *profile, const struct data_event *leader)
{
	struct weight sum = {};

	for (unsigned int i = 0; i < leader->nr_members; i++)
		weight__add(&sum, profile->totals[leader->index + i]);
	return sum;
}

static void add_event_names(const struct table *table)
{
	const struct data_event *leader = table->hist.leader;
	struct data_event *const *members =
		table->hist.profile->analysis->reader->events.list.items + leader->index;

	if (table->nr_members == 1) {
		escape__terminal(table->buf, leader->name);
		return;
	}
	escape__terminal(table->buf, leader->group_name ?: "anon group");
	for (unsigned int i = 0; i < table->nr_members; i++) {
		put__text(table->buf, i ? ", " : " { ");
		escape__terminal(table->buf, members[i]->name);
	}
	put__text(table->buf, " }");
}

static void add_summary(const struct table *table)
{
	const struct profile *profile = table->hist.profile;
	const char *times = profile->analysis->filter->time_text, *unit = " KMG";
	struct weight sum = sum_totals(profile, table->hist.leader);
	double count = sum.count;

	for (; count > 1000 && unit[1]; unit++)
		count /= 1000;
	buf__printf(table->buf, "# Samples: %" PRIu64 "%c of event%s '", (u64)count, *unit,
		    table->nr_members > 1 ? "s" : "");
	add_event_names(table);
	put__text(table->buf, "'");
	if (times)
		buf__printf(table->buf, " (time slices: %s)", times);
	buf__printf(table->buf, "\n# Event count (approx.): %" PRIu64 "\n#\n", sum.period);
}

/* Appends the line of column titles or, with @dots, the line of dots below it. */
static void add_heading(const struct table *table, bool dots)
{
	const bool children = table->hist.conf.children;
	const struct {
		bool shown;
		const char *title;
		int width;
	} numbers[] = {
		{ children, "Children", PERCENT_WIDTH },
		{ true, children ? "Self" : "Overhead", PERCENT_WIDTH },
		{ table->conf->show_samples, "Samples", SAMPLES_WIDTH },
	};
	const char *gap = "# ";

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		long width = (long)numbers[i].width * table->nr_members;

		if (!numbers[i].shown)
			continue;
		put__text(table->buf, gap);
		put__repeat(table->buf, dots ? '.' : ' ',
			    width - (dots ? 0 : strlen(numbers[i].title)));
		put__text(table->buf, dots ? "" : numbers[i].title);
		gap = "  ";
	}
	for (int i = 0; i < table->nr_columns; i++) {
		put__text(table->buf, gap);
		if (dots)
			put__repeat(table->buf, '.', table->columns[i].width);
		else
			report_column__add_title(&table->columns[i], table->buf);
	}
	put__text(table->buf, dots ? "\n#\n" : "\n");
}

static void add_numbers(const struct table *table, const struct hist_entry *entry)
{
	const unsigned int nr = table->nr_members;

	for (unsigned int i = 0; table->hist.conf.children && i < nr; i++) {
		put__text(table->buf, i ? "" : "  ");
		percent__add(table->out, entry->weights[i].with_children, table->totals[i].period,
			     PERCENT_WIDTH);
	}
	put__text(table->buf, "  ");
	for (unsigned int i = 0; i < nr; i++)
		percent__add(table->out, entry->weights[i].self.period, table->totals[i].period,
			     PERCENT_WIDTH);
	for (unsigned int i = 0; table->conf->show_samples && i < nr; i++)
		put__unsigned(table->buf, entry->weights[i].self.count, SAMPLES_WIDTH + (i ? 0 : 2),
			      ' ');
}

static void add_row(const struct table *table, struct hist_entry *entry)
{
	struct callchain_row row = {
		.chains = &entry->chains,
		.period = hist_entry__period(entry, 0),
		.total_period = table->totals->period,
		.skip_first = table->hist.profile->keys->keys->kind == SORT_SYM,
	};
	/* Use a float as perf does, so that a row exactly at the limit is treated alike. */
	float percent = row.total_period ? row.period * 100.0 / row.total_period : 0;

	if (percent < (float)table->conf->percent_limit)
		return;
	add_numbers(table, entry);
	for (int i = 0; i < table->nr_columns; i++) {
		put__text(table->buf, "  ");
		report_column__add_cell(&table->columns[i], entry, i + 1 == table->nr_columns,
					table->buf);
	}
	put__text(table->buf, "\n");
	if (entry->chains.nr)
		callchain__print(&table->conf->callchain, &row, table->out);
}

/*
 * Returns the name if the filter selects exactly one comm, dso or symbol for @key, or else NULL.
 * Such a name is printed above the tables instead of in each row.
 */
static const char *only_name(const struct profile *profile, const struct sort_key *key)
{
	const struct filter *filter = profile->analysis->filter;
	const name_list *names = key->kind == SORT_COMM ? &filter->comms :
				 key->kind == SORT_DSO	? &filter->dsos :
				 key->kind == SORT_SYM	? &filter->symbols :
							  NULL;

	return names && names->nr == 1 ? names->items[0] : NULL;
}

/*
 * Whether to leave out @key's column. As in perf, no column is left out if none would remain. With
 * @children, the dso and symbol columns stay, because callers' rows have other names.
 */
static bool is_elided(const struct profile *profile, const struct sort_key *key, bool children)
{
	bool any_left = false;

	for (int i = 0; i < profile->keys->nr; i++)
		any_left |= !only_name(profile, &profile->keys->keys[i]);
	return any_left && only_name(profile, key) && (key->kind == SORT_COMM || !children);
}

static void choose_columns(struct table *table)
{
	const struct profile *profile = table->hist.profile;
	struct buf scratch = {};

	for (int i = 0; i < profile->keys->nr; i++) {
		struct report_column column = { .key = &profile->keys->keys[i], .index = i };

		if (!sort_key__applies(column.key, table->hist.leader) ||
		    is_elided(profile, column.key, table->hist.conf.children))
			continue;
		report_column__measure(&column, &table->hist, &scratch);
		table->columns[table->nr_columns++] = column;
	}
	table->buf->failed |= scratch.failed;
	buf__exit(&scratch);
}

static int print_table(struct table *table, struct error *err)
{
	choose_columns(table);
	if (!table->conf->quiet) {
		add_summary(table);
		add_heading(table, false);
		add_heading(table, true);
	}
	vec__for_each(entry, &table->hist.entries) {
		add_row(table, *entry);
		if (text_stream__step(table->out, err))
			return error__code(err);
	}
	put__text(table->buf, "\n\n");
	return 0;
}

static struct hist_conf choose_hist_conf(const struct profile *profile,
					 const struct report_conf *conf)
{
	enum callchain_order order = conf->callchain.order;
	struct hist_conf chosen = {};

	vec__for_each(event, &profile->analysis->reader->events.list)
		chosen.callchains |= data_event__has(*event, PERF_SAMPLE_CALLCHAIN);
	chosen.children = chosen.callchains && conf->children;
	chosen.callchains &= conf->callchain.mode != CALLCHAIN_NONE;
	chosen.caller_first = order == ORDER_CALLER || (order == ORDER_DEFAULT && chosen.children);
	return chosen;
}

static void add_preamble(const struct profile *profile, bool children, struct buf *buf)
{
	static const struct {
		enum sort_kind kind;
		const char *word;
	} order[] = { { SORT_DSO, "dso" }, { SORT_COMM, "comm" }, { SORT_SYM, "symbol" } };

	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		const struct sort_key key = { .kind = order[i].kind };

		if (!sort_keys__have(profile->keys, key.kind) ||
		    !is_elided(profile, &key, children))
			continue;
		buf__printf(buf, "# %s: ", order[i].word);
		escape__terminal(buf, only_name(profile, &key));
		put__text(buf, "\n");
	}
	buf__printf(buf, "#\n# Total Lost Samples: %" PRIu64 "\n#\n",
		    profile->analysis->lost_samples);
}

int report__print(const struct profile *profile, const struct report_conf *conf,
		  struct text_stream *out, struct error *err)
{
	struct hist_conf hist_conf = choose_hist_conf(profile, conf);
	int ret = 0;

	if (!conf->quiet)
		add_preamble(profile, hist_conf.children, &out->buf);
	vec__for_each(pos, &profile->analysis->reader->events.list) {
		const struct data_event *event = *pos;
		struct table table = {
			.conf = conf,
			.totals = &profile->totals[event->index],
			.nr_members = event->nr_members,
			.out = out,
			.buf = &out->buf,
		};

		if (ret || event->leader != event || !sum_totals(profile, event).count)
			continue;
		ret = hist__build(&table.hist, profile, event, &hist_conf) ?
			      error__nomem(err) :
			      print_table(&table, err);
		hist__exit(&table.hist);
	}
	return ret;
}
