// SPDX-License-Identifier: GPL-2.0-only
#include "util/run/audit.h"

#include "util/base/log.h"
#include "util/base/text.h"

/* The kernel's MAX_URETPROBE_DEPTH. */
#define RETURN_DEPTH_MAX 64

/* Subtracts the current counts if @first, and otherwise adds them, which leaves the gain. */
static void take_counts(struct plan *plan, bool first)
{
	bool read = false;

	evlist__for_each(evsel, &plan->evlist) {
		struct ledger *ledger = &evsel->ledger;
		u64 passed;

		if (evsel->kind != EVSEL_TRACE || !evsel->gate)
			continue;
		if (!read)
			probe_set__read_counts(&plan->probes);
		read = true;
		passed = gate__read_counts(evsel->gate).kept;
		ledger->hits_within += first ? -evsel->tev->counts.hits : evsel->tev->counts.hits;
		ledger->passed_within += first ? -passed : passed;
	}
}

void audit__begin(struct plan *plan)
{
	take_counts(plan, true);
}

void audit__end(struct plan *plan)
{
	take_counts(plan, false);
}

static u64 excess(u64 a, u64 b)
{
	return (s64)(a - b) > 0 ? a - b : 0;
}

/* Returns the number of hits on which the program did not run and the kernel reports no miss. */
static u64 hits_without_a_run(const struct evsel *evsel)
{
	const struct ledger *ledger = &evsel->ledger;

	/* A child that does not inherit the event still hits each inherited breakpoint once. */
	if (evsel__is_uprobe(evsel) && evsel->sampling.no_inherit)
		return 0;
	return excess(ledger->hits_within,
		      ledger->dropped + ledger->passed + ledger->foreign + ledger->missed);
}

/* Returns how many hits the program kept for the target that none of its perf events counted. */
static u64 verdicts_without_an_event(const struct plan *plan, const struct evsel *evsel)
{
	const struct event_modifiers *mods = &evsel->modifiers;
	const bool only_targets = target__is_machine(&plan->target) ||
				  evsel->gate->settings.target_only ||
				  (source__tasks(evsel->source) == TASKS_TARGET_PROCESSES &&
				   !evsel->sampling.no_inherit &&
				   plan->target.kind != TARGET_CPUS && !plan->opts->target.tids.nr);

	if (!only_targets || evsel->filter || evsel->sampling.max_samples ||
	    event_modifiers__choose_level(mods))
		return 0;
	return excess(evsel->ledger.passed_within, evsel->ledger.count);
}

/* Returns how many hits the events counted that neither reached the sink nor were reported lost. */
static u64 counts_without_a_sample(const struct evsel *evsel)
{
	const struct ledger *ledger = &evsel->ledger;

	if (evsel->attr.freq || evsel->attr.sample_period != 1 || evsel->sampling.max_samples ||
	    !(evsel->attr.read_format & PERF_FORMAT_LOST) || ledger->duplicates)
		return 0;
	return excess(ledger->count, ledger->kept + ledger__lost(ledger) + ledger->unmatched);
}

static void report_remainder(const struct plan *plan, const struct evsel *evsel)
{
	const u64 unrun = evsel->gate ? hits_without_a_run(evsel) : 0;
	const u64 unrecorded = (evsel->gate ? verdicts_without_an_event(plan, evsel) : 0) +
			       counts_without_a_sample(evsel);

	/* The kernel counts a uretprobe's hit at the function's entry, not at its return. */
	if (unrun && evsel__is_uprobe(evsel) && evsel->tev->retprobe) {
		pr_warning("%s: no return was seen of %" PRIu64 " call%s", evsel->name, unrun,
			   text__plural(unrun));
		pr_hint("a call may still be running, or have ended in an exit, an exec or a jump; and the kernel follows only %d nested calls",
			RETURN_DEPTH_MAX);
	} else if (unrun) {
		pr_warning("%s: %" PRIu64 " hit%s unexplained: the program did not run on %s",
			   evsel->name, unrun, unrun == 1 ? " is" : "s are",
			   unrun == 1 ? "it" : "them");
		pr_hint("%s",
			evsel__is_uprobe(evsel) ?
				"the kernel also counts the hits of processes that another tracer probes at the same place" :
				"the kernel skips a probe while another program or a map operation is under way on its CPU, and older kernels do not count that");
	}
	if (unrecorded)
		pr_warning(
			"%s: %" PRIu64
			" hit%s unexplained: %s should have given a sample, and none was recorded or reported lost",
			evsel->name, unrecorded, unrecorded == 1 ? " is" : "s are",
			unrecorded == 1 ? "it" : "each");
}

void audit__report(const struct plan *plan)
{
	evlist__for_each(evsel, &plan->evlist) {
		if (evsel->kind == EVSEL_TRACE && evsel->ledger.hits_known)
			report_remainder(plan, evsel);
	}
}
