// SPDX-License-Identifier: GPL-2.0-only
/* Runs a session without a file, and prints its counts and maps: this is stat. */
#include <unistd.h>

#include "util/base/clock.h"
#include "util/base/log.h"
#include "util/record/counts.h"
#include "util/record/drain.h"
#include "util/record/run-mode.h"
#include "util/record/strays.h"
#include "util/record/summary.h"

struct counting {
	struct session *session;
	struct drain drain;
	struct counts counts;
	u64 start;
	u64 due; /* when the next interval ends, from the start */
	u32 intervals;
	bool over;	      /* the last has been printed */
	struct error failure; /* of an interval's printing */
};

static int counting__start(void *state, struct session *session, struct error *err)
{
	struct counting *counting = state;
	struct evlist *evlist = &session->evlist;
	bool only_samples = true;

	counting->session = session;
	counting->counts.before = calloc(evlist->core.nr_entries, sizeof(struct evsel_totals));
	if (!counting->counts.before || drain__init(&counting->drain, session, NULL, NULL))
		return error__nomem(err);
	if (session__track(session, err))
		return error__code(err);
	strays__warn(&counting->drain);
	evlist__for_each(evsel, evlist)
		only_samples &=
			evsel__samples(evsel) || evsel__is_software(evsel, PERF_COUNT_SW_DUMMY);
	/* The drain can tell a sample that comes twice, but nothing can tell a count. */
	if (evlist->may_overlap && !only_samples)
		pr_warning(
			"the target started threads while it was being attached to, and the events' counts may have those twice; maps do not");
	counting->start = clock__now(CLOCK_MONOTONIC);
	counting->due = session->opts->interval_ms * NSEC_PER_MSEC;
	return evlist__enable(evlist, false, err);
}

static int counting__commit(void *state __maybe_unused, struct error *err __maybe_unused)
{
	return 0;
}

static u64 elapsed(const struct counting *counting)
{
	return clock__now(CLOCK_MONOTONIC) - counting->start;
}

static int print(struct counting *counting, struct error *err)
{
	struct evlist *evlist = &counting->session->evlist;

	/* The kernel's figures are totals already, and without a file the drain loses nothing. */
	evlist->tracker->totals = (struct evsel_totals){};
	evlist__for_each(evsel, evlist)
		evsel->totals = (struct evsel_totals){ .kept = evsel->totals.kept,
						       .throttled = evsel->totals.throttled };
	counting->counts.elapsed = elapsed(counting);
	if (evlist__read_totals(evlist, err))
		return error__code(err);
	return counts__print(&counting->counts, counting->session, STDOUT_FILENO, err);
}

static bool counting__drain(void *state, int *wait_ms)
{
	struct counting *counting = state;
	const struct record_opts *opts = counting->session->opts;
	const u64 interval = opts->interval_ms * NSEC_PER_MSEC;
	u64 now;

	drain__round(&counting->drain);
	if (!interval)
		return true;
	if (elapsed(counting) >= counting->due) {
		struct error err;

		if (print(counting, &err))
			counting->failure = err;
		counting->over =
			counting->failure.code || ++counting->intervals == opts->interval_count;
		/* Intervals that have passed while the reader was slow are not made up for. */
		counting->due = (elapsed(counting) / interval + 1) * interval;
	}
	now = min(elapsed(counting), counting->due);
	*wait_ms = min((u64)*wait_ms, (u64)DIV_ROUND_UP(counting->due - now, NSEC_PER_MSEC));
	return !counting->over;
}

static void warn_of_gaps(const struct evsel *evsel)
{
	u64 missed = summary__missed_hits(evsel);

	if (missed)
		pr_warning("%s: the kernel ran nothing on %" PRIu64 " hits, machine-wide",
			   evsel->name, missed);
	if (evsel->totals.throttled)
		pr_warning("%s: the kernel paused it %" PRIu64 " times, for sampling too fast",
			   evsel->name, evsel->totals.throttled);
}

static int counting__finish(void *state, struct error *err)
{
	struct counting *counting = state;
	struct session *session = counting->session;
	int ret = 0;

	session__stop(session);
	drain__round(&counting->drain);
	if (counting->failure.code) {
		*err = counting->failure;
		ret = error__code(err);
	} else if (!counting->over) {
		ret = print(counting, err);
	}
	evlist__for_each(evsel, &session->evlist)
		warn_of_gaps(evsel);
	summary__warn(session);
	return ret == -EPIPE ? 0 : ret;
}

static void counting__release(void *state __maybe_unused)
{
}

static void counting__exit(void *state)
{
	struct counting *counting = state;

	drain__exit(&counting->drain);
	free(counting->counts.before);
}

const struct run_mode counting_mode = {
	.size = sizeof(struct counting),
	.start = counting__start,
	.commit = counting__commit,
	.drain = counting__drain,
	.finish = counting__finish,
	.release = counting__release,
	.exit = counting__exit,
};
