// SPDX-License-Identifier: GPL-2.0-only
#include "util/sink/stat-print.h"

#include <string.h>
#include <unistd.h>

#include "util/base/put.h"
#include "util/base/text-stream.h"
#include "util/print/escape.h"
#include "util/sink/span-print.h"

#define COUNT_WIDTH 18

struct count {
	u64 value;
	/* The fraction of time that the event had a counter; @value is scaled by it. */
	double share;
	struct span_counts spans;
};

/* For a sampling event, the count is the hits that its program kept, not all hits. */
static struct count take_count(const struct evsel *evsel, struct ledger *before)
{
	const struct ledger *now = &evsel->ledger;
	u64 enabled = now->time_enabled - before->time_enabled,
	    running = now->time_running - before->time_running;
	struct count count = { now->count - before->count, 1,
			       span_counts__since(&now->spans, &before->spans) };

	if (evsel->late_filter) {
		count.value = now->kept - before->kept;
	} else if (evsel__samples(evsel) && evsel->kind != EVSEL_GATE) {
		count.value = now->kept + ledger__lost(now) - before->kept - ledger__lost(before);
	} else if (running < enabled && evsel->kind == EVSEL_COUNTER &&
		   evsel->attr.type != PERF_TYPE_SOFTWARE) {
		count.share = (double)running / enabled;
		count.value = running ? (unsigned __int128)count.value * enabled / running : 0;
	}
	*before = *now;
	return count;
}

static void add_text(const struct evsel *evsel, struct count count, struct buf *out)
{
	if (count.share > 0)
		put__unsigned(out, count.value, COUNT_WIDTH, ' ');
	else
		buf__printf(out, "%*s", COUNT_WIDTH, "<not counted>");
	put__text(out, "  ");
	escape__terminal(out, evsel->name);
	if (count.share > 0 && count.share < 1)
		buf__printf(out, "  (scaled from %.2f%% of the time)", 100 * count.share);
	if (evsel->ledger.timed)
		span_print__others(out, &count.spans);
	put__text(out, "\n");
}

static void add_json(const struct evsel *evsel, struct count count, struct buf *out)
{
	put__text(out, "{\"name\":");
	escape__json(out, evsel->name, strlen(evsel->name));
	buf__printf(out, ",\"count\":%" PRIu64, count.value);
	if (count.share < 1)
		buf__printf(out, ",\"share\":%.6f", count.share);
	if (evsel->ledger.timed)
		span_print__json(out, &count.spans);
}

/*
 * Appends the hit functions of a multi-probe. *@next is its first index in interval->site_counts.
 */
static void add_functions(struct stat_interval *interval, const struct evsel *evsel, size_t *next,
			  bool json, struct buf *out)
{
	bool any = false;

	put__text(out, json ? ",\"functions\":[" : "");
	for (u32 i = 0; i < evsel->gate->settings.nr_sites; i++, ++*next) {
		const struct probe_trace_point *site = &evsel->tev->sites.items[i];
		const char *name = site->label ?: site->where;
		const u64 total = gate__read_site_count(evsel->gate, i);
		u64 hits;

		if (*next == interval->site_counts.nr && !vec__push(&interval->site_counts)) {
			out->failed = true;
			return;
		}
		hits = total - interval->site_counts.items[*next];
		interval->site_counts.items[*next] = total;
		if (hits && json) {
			put__text(out, any ? ",{\"name\":" : "{\"name\":");
			escape__json(out, name, strlen(name));
			buf__printf(out, ",\"count\":%" PRIu64 "}", hits);
		} else if (hits) {
			put__unsigned(out, hits, COUNT_WIDTH, ' ');
			put__text(out, "    ");
			escape__terminal(out, name);
			put__text(out, "\n");
		}
		any |= hits;
	}
	put__text(out, json ? "]" : "");
}

static void add_events(struct stat_interval *interval, bool json, struct buf *out)
{
	const double seconds = (double)interval->end / NSEC_PER_SEC;
	struct buf histograms = {};
	size_t next_site = 0;
	bool any = false;

	if (json)
		buf__printf(out, "\"time\":%.6f,\"events\":[", seconds);
	else
		buf__printf(out, "# after %.3f s\n", seconds);
	evlist__for_each(evsel, interval->evlist) {
		const struct count count = take_count(evsel, &interval->before[evsel->index]);

		if (evsel__is_software(evsel, PERF_COUNT_SW_DUMMY))
			continue;
		put__text(out, json && any ? "," : "");
		any = true;
		(json ? add_json : add_text)(evsel, count, out);
		if (evsel->gate && evsel->gate->settings.nr_sites)
			add_functions(interval, evsel, &next_site, json, out);
		put__text(out, json ? "}" : "");
		span_print__bars(&histograms, evsel->name, &count.spans);
	}
	put__text(out, json ? "]," : buf__text(&histograms));
	out->failed |= histograms.failed;
	buf__exit(&histograms);
}

int stat__print(struct stat_interval *interval, struct tables *tables, int fd, struct error *err)
{
	struct text_stream out = { .fd = fd, .name = fd == STDOUT_FILENO ? "stdout" : "stderr" };
	const bool json = tables->opts->json;
	int ret;

	put__text(&out.buf, json ? "{" : "");
	if (interval && !table_opts__only_stacks(tables->opts))
		add_events(interval, json, &out.buf);
	ret = tables__print(tables, &out.buf, err);
	put__text(&out.buf, json ? "}\n" : table_opts__only_stacks(tables->opts) ? "" : "\n");
	ret = ret ?: text_stream__flush(&out, err);
	text_stream__exit(&out);
	return ret;
}
