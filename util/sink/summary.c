// SPDX-License-Identifier: GPL-2.0-only
#include "util/sink/summary.h"

#include <stdarg.h>
#include <stdio.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/sink/span-print.h"

void summary__line(const struct sink *sink, const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	if (vasprintf(&text, fmt, args) < 0)
		text = NULL;
	va_end(args);
	log__line(LOG_NORMAL, "", "[ perf bpf %s: %s ]", sink->opts->cmdline[0], text ?: fmt);
	free(text);
}

/* Explains why @evsel has no samples, from its gate's counts of the program's results. */
static const char *why_by_verdicts(const struct evsel *evsel, bool others_hit_too)
{
	const struct ledger *ledger = &evsel->ledger;

	if (!ledger->dropped && !ledger->passed && !ledger->foreign)
		return ledger->hits ? "the program never ran" : "never hit";
	if (ledger->keeps_all && ledger->passed)
		return evsel__has_filter(evsel) ? "--filter matched none of the target's hits" :
						  "hit only outside the target";
	if (ledger->only_feeds_maps)
		return "the program returns 0, and only feeds maps or outputs";
	if (!ledger->passed && !ledger->foreign)
		return others_hit_too ? "filtered out, or hit only outside the target" :
					"hit, and filtered out";
	if (!ledger->passed)
		return ledger->dropped ? "filtered out, or hit only outside the target" :
					 "hit only outside the target";
	if (evsel__has_filter(evsel))
		return "the program kept hits, and --filter matched none of the target's";
	return evsel->kind == EVSEL_TRACE && others_hit_too ?
		       "the program kept hits only outside the target" :
		       "the program kept hits, but none was sampled";
}

static const char *why_no_samples(const struct evsel *evsel, bool others_hit_too)
{
	const struct ledger *ledger = &evsel->ledger;
	const bool filtered = evsel->source || evsel->filter || evsel->attr.exclude_user ||
			      evsel->attr.exclude_kernel;

	if (evsel->kind == EVSEL_OFF_CPU)
		return "no thread was blocked for that long";
	if (ledger->timed && !ledger->count)
		return ledger->spans.slow    ? "--filter matched none of the slow ones" :
		       ledger->spans.fast    ? "none was slow enough" :
		       ledger->spans.started ? "none ended" :
					       "never hit";
	if (evsel->kind == EVSEL_OUTPUT || evsel->kind == EVSEL_RINGBUF)
		return ledger->foreign ? "sent only by tasks outside the target" :
					 "nothing was sent";
	if (ledger->unmatched)
		return "--filter matched none of the target's hits";
	if (ledger->count && evsel__has_overflow_program(evsel))
		return "filtered out, or it counted less than one period";
	if (ledger->count ||
	    (evsel->kind == EVSEL_GATE && evsel->gate->settings.period && ledger->passed))
		return "it counted less than one period";
	if (ledger->verdicts_known)
		return why_by_verdicts(evsel, others_hit_too);
	if (!ledger->hits_known && evsel->kind == EVSEL_TRACE && filtered)
		return "never hit, or filtered out; the kernel does not count a tracepoint's hits";
	return ledger->hits ? "hit, but nothing counted what the program did" : "never hit";
}

static void print_event(const struct sink *sink, const struct evsel *evsel)
{
	const struct target *target = sink->target;
	const struct ledger *ledger = &evsel->ledger;
	const bool whole_machine = target__is_machine(target);
	const bool machine_wide = !evsel__is_uprobe(evsel) || ledger->hits_machine_wide ||
				  target->kind == TARGET_CPUS;
	const u64 kept = ledger->kept - ledger->overwritten, lost = ledger__lost(ledger);
	struct buf line = {};

	buf__printf(&line, "%s: %" PRIu64 " sample%s kept, ", evsel->name, kept,
		    text__plural(kept));
	if (ledger->overwritten)
		buf__printf(&line, "%" PRIu64 " overwritten, ", ledger->overwritten);
	if (ledger->loss_unknown)
		buf__printf(&line, "an unknown number lost");
	else
		buf__printf(&line, "%" PRIu64 " lost", lost);
	if (ledger->hits_known) {
		/* Older kernels count a uprobe's hits without a lock, and drop some. */
		u64 hits = max(ledger->hits, ledger->kept + lost);

		buf__printf(&line, ", %" PRIu64 " hit%s%s", hits, text__plural(hits),
			    machine_wide ? " machine-wide" : "");
	}
	if (ledger->timed)
		span_print__others(&line, &ledger->spans);
	if (ledger->missed)
		buf__printf(&line, ", %" PRIu64 " missed machine-wide", ledger->missed);
	if (ledger->throttled)
		buf__printf(&line, ", throttled %" PRIu64 " time%s", ledger->throttled,
			    text__plural(ledger->throttled));
	if (evsel__is_full(evsel))
		buf__printf(&line, " (the limit of nr=)");
	if (!ledger->kept && !lost && !ledger->missed)
		buf__printf(&line, " (%s)", why_no_samples(evsel, machine_wide && !whole_machine));
	summary__line(sink, "%s", buf__text(&line));
	buf__exit(&line);
}

/* A short name in a probe can resolve to a file that never runs, as under pyenv or a wrapper. */
static void hint_at_unused_file(const struct sink *sink, const struct binaries *binaries)
{
	if (sink->target->kind != TARGET_WORKLOAD || ledger__lost(&sink->evlist->tracker.ledger))
		return;
	evlist__for_each(evsel, sink->evlist) {
		if (!evsel__is_uprobe(evsel) || !evsel->ledger.hits_known || evsel->ledger.hits ||
		    binaries__have_file(binaries, evsel->tev->sites.items->where))
			continue;
		pr_hint("%s is in %s, which the workload was not seen to load", evsel->name,
			evsel->tev->sites.items->where);
		return;
	}
}

void summary__print(const struct sink *sink, const struct writer *writer,
		    const struct binaries *binaries)
{
	u64 kept = 0, lost = 0;

	evlist__for_each(evsel, sink->evlist) {
		if (!evsel__is_software(evsel, PERF_COUNT_SW_DUMMY))
			print_event(sink, evsel);
		kept += evsel->ledger.kept;
		lost += evsel->ledger.lost[LOSS_RING_FULL];
	}
	if (writer)
		summary__line(sink, "Captured and wrote %.3f MB %s (%" PRIu64 " sample%s)",
			      (double)writer->size / MiB, writer->opts.path, kept,
			      text__plural(kept));
	hint_at_unused_file(sink, binaries);
	if (lost && !(writer && writer->full)) {
		pr_warning("%" PRIu64 " sample%s came faster than they could be written", lost,
			   text__plural(lost));
		pr_hint("give a larger -m, or keep fewer in the program");
	}
}
