// SPDX-License-Identifier: GPL-2.0-only
/* report --hist: prints the distribution of a value for each row. */
#include "util/base/put.h"
#include "util/print/bars.h"
#include "util/print/escape.h"
#include "util/print/report-columns.h"
#include "util/print/report.h"

static void add_figure(struct buf *out, const char *name, long double value, enum unit unit)
{
	buf__printf(out, ", %s ", name);
	unit__add(out, value, unit);
}

static void add_title(const struct hist_entry *entry, struct buf *out)
{
	const struct profile *profile = entry->hist->profile;
	const struct data_event *event = entry->tally->key->event;

	escape__terminal(out, event->name);
	for (int i = 0; i < profile->keys->nr; i++) {
		const struct report_column column = { .key = &profile->keys->keys[i], .index = i };

		if (!sort_key__applies(column.key, event))
			continue;
		put__text(out, "  ");
		if (column.key->kind == SORT_FIELD)
			buf__printf(out, "%s=", column.key->title);
		report_column__add_text(&column, entry, out);
	}
	put__text(out, "\n");
}

static void add_row(struct hist_entry *entry, struct buf *out)
{
	const struct profile *profile = entry->hist->profile;
	const struct data_event *event = entry->tally->key->event;
	const struct weights *weights = &profile->analysis->weights;
	const struct quantity *measured = profile->measured;
	const enum unit unit = measured->fields ? weights__unit_of(weights, measured, event) :
						  weights__unit(weights, event);
	const struct distribution spread =
		distribution__new(&entry->values, quantity__is_signed(measured, event));
	buckets_t buckets = {};

	add_title(entry, out);
	buf__printf(out, "  %s: count %zu", measured->name, entry->values.nr);
	add_figure(out, "mean", distribution__mean(&spread), unit);
	add_figure(out, "p50", distribution__percentile(&spread, 50), unit);
	add_figure(out, "p99", distribution__percentile(&spread, 99), unit);
	add_figure(out, "max", distribution__percentile(&spread, 100), unit);
	put__text(out, "\n");
	if (unit)
		buf__printf(out, "  in %s:\n", unit__name(unit));
	out->failed |= distribution__fill_buckets(&spread, &buckets) != 0;
	bars__add(out, "    ", &buckets);
	put__text(out, "\n");
	vec__exit(&buckets);
}

static int print_event(const struct profile *profile, const struct data_event *event,
		       double percent_limit, struct text_stream *out, struct error *err)
{
	const double least = percent_limit / 100 * profile->totals[event->index].period;
	struct hist hist;
	int ret = hist__build(&hist, profile, event->leader, &(struct hist_conf){ .only = event }) ?
			  error__nomem(err) :
			  0;

	vec__for_each(entry, &hist.entries) {
		if (ret || hist_entry__period(*entry, event->index - event->leader->index) < least)
			continue;
		add_row(*entry, &out->buf);
		ret = text_stream__step(out, err);
	}
	hist__exit(&hist);
	return ret;
}

int report__print_histograms(const struct profile *profile, const struct report_conf *conf,
			     struct text_stream *out, struct error *err)
{
	vec__for_each(event, &profile->analysis->reader->events.list) {
		if (print_event(profile, *event, conf->percent_limit, out, err))
			return error__code(err);
	}
	return 0;
}
