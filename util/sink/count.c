// SPDX-License-Identifier: GPL-2.0-only
/* The sink of 'perf bpf stat'. It keeps no records, and prints the events' counts and the maps. */
#include <unistd.h>

#include "util/base/clock.h"
#include "util/base/log.h"
#include "util/sink/sink.h"
#include "util/sink/stat-print.h"

struct count_sink {
	struct sink sink;
	struct stat_interval interval;
	u64 start;
	u64 due; /* when the next interval ends, in ns since @start */
	u32 nr_intervals;
	bool over;	      /* the last interval has been printed */
	struct error failure; /* the error from printing an interval */
};

static struct count_sink *to_count(struct sink *sink)
{
	return container_of(sink, struct count_sink, sink);
}

static int count__begin(struct sink *sink, struct error *err)
{
	struct stat_interval *interval = &to_count(sink)->interval;

	interval->evlist = sink->evlist;
	interval->before = calloc(sink->evlist->all.nr, sizeof(*interval->before));
	return interval->before ? 0 : error__nomem(err);
}

static void count__task_record(struct sink *sink __maybe_unused,
			       const struct perf_event_header *record __maybe_unused)
{
}

static int count__start(struct sink *sink, struct error *err __maybe_unused)
{
	struct count_sink *count = to_count(sink);
	bool only_samples = true;

	evlist__for_each(evsel, sink->evlist)
		only_samples &= evsel__samples(evsel) || evsel->kind == EVSEL_GATE ||
				evsel__is_software(evsel, PERF_COUNT_SW_DUMMY);
	/* The drain can detect a duplicate sample, but nothing can detect a double count. */
	if (sink->fds->may_overlap && !only_samples)
		pr_warning(
			"the target started threads while it was being attached to, and the events' counts may have those twice; maps do not");
	count->start = clock__now(CLOCK_MONOTONIC);
	count->due = sink->opts->interval_ms * NSEC_PER_MSEC;
	return 0;
}

static int count__commit(struct sink *sink __maybe_unused, struct error *err __maybe_unused)
{
	return 0;
}

static size_t count__room(struct sink *sink __maybe_unused, size_t len)
{
	return len;
}

/* The drain has already counted the samples in the ledgers, and only counts are printed. */
static void count__samples(struct sink *sink __maybe_unused, const void *span __maybe_unused,
			   size_t len __maybe_unused)
{
}

static u64 elapsed(const struct count_sink *count)
{
	return clock__now(CLOCK_MONOTONIC) - count->start;
}

static int print(struct count_sink *count, struct error *err)
{
	count->interval.end = elapsed(count);
	return stat__print(&count->interval, count->sink.tables, STDOUT_FILENO, err);
}

static bool count__round(struct sink *sink, int *wait_ms)
{
	const u64 interval = sink->opts->interval_ms * NSEC_PER_MSEC;
	struct count_sink *count = to_count(sink);
	u64 now;

	if (!interval)
		return true;
	if (elapsed(count) >= count->due) {
		struct error err;

		if (event_fds__read(sink->fds, &err) || print(count, &err))
			count->failure = err;
		count->over =
			count->failure.code || ++count->nr_intervals == sink->opts->interval_count;
		/* Skip any intervals that passed while the reader of our output was slow. */
		count->due = (elapsed(count) / interval + 1) * interval;
	}
	now = min(elapsed(count), count->due);
	*wait_ms = min((u64)*wait_ms, (u64)DIV_ROUND_UP(count->due - now, NSEC_PER_MSEC));
	return !count->over;
}

static void warn_of_gaps(const struct evsel *evsel)
{
	if (evsel->ledger.missed)
		pr_warning("%s: the kernel ran nothing on %" PRIu64 " hits, machine-wide",
			   evsel->name, evsel->ledger.missed);
	if ((evsel->kind == EVSEL_GATE || evsel->late_filter) && ledger__lost(&evsel->ledger))
		pr_warning("%s: %" PRIu64
			   " hits came faster than they could be filtered, and are not counted",
			   evsel->name, ledger__lost(&evsel->ledger));
	if (evsel->ledger.throttled)
		pr_warning("%s: the kernel paused it %" PRIu64 " times, for sampling too fast",
			   evsel->name, evsel->ledger.throttled);
}

static int count__finish(struct sink *sink, struct error *err)
{
	struct count_sink *count = to_count(sink);
	int ret = 0;

	if (count->failure.code) {
		*err = count->failure;
		ret = error__code(err);
	} else if (!count->over) {
		ret = print(count, err);
	}
	evlist__for_each(evsel, sink->evlist)
		warn_of_gaps(evsel);
	return ret == -EPIPE ? 0 : ret;
}

static void count__release(struct sink *sink __maybe_unused)
{
}

static void count__exit(struct sink *sink)
{
	free(to_count(sink)->interval.before);
	vec__exit(&to_count(sink)->interval.site_counts);
}

const struct sink_ops count_sink = {
	.size = sizeof(struct count_sink),
	.counts_suffice = true,
	.begin = count__begin,
	.task_record = count__task_record,
	.start = count__start,
	.commit = count__commit,
	.room = count__room,
	.samples = count__samples,
	.round = count__round,
	.finish = count__finish,
	.release = count__release,
	.exit = count__exit,
};
