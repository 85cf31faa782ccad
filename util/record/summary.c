// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/summary.h"

#include <bpf/libbpf.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/sys/bpf-info.h"

#define PREFIX "[ perf bpf record: "

static u64 skipped_runs(int prog_fd)
{
	return bpf_info__of_program(prog_fd).recursion_misses;
}

u64 summary__missed_hits(const struct evsel *evsel)
{
	return skipped_runs(evsel->prog_fd) + (evsel->tev ? evsel->tev->counts.missed : 0);
}

/* A program without an event has no line of its own, and its maps and outputs lack those runs. */
static void warn_of_skipped_runs(struct evlist *evlist, const struct bpf_file *file)
{
	struct bpf_program *prog;

	bpf_object__for_each_program(prog, bpf__object(file)) {
		int fd = bpf_program__fd(prog);
		bool has_line = false;
		u64 skipped;

		evlist__for_each(evsel, evlist)
			has_line |= evsel->prog_fd == fd;
		skipped = has_line ? 0 : skipped_runs(fd);
		if (skipped)
			pr_warning(
				"%s: the kernel skipped %s %" PRIu64
				" time%s, machine-wide, since a program was running on that CPU already",
				bpf__path(file), bpf_program__name(prog), skipped,
				text__plural(skipped));
	}
}

static const char *why_no_samples(const struct evsel *evsel, bool others_hit_too)
{
	const struct perf_event_attr *attr = &evsel->core.attr;
	bool filtered =
		evsel->prog_fd >= 0 || evsel->filter || attr->exclude_user || attr->exclude_kernel;

	if (evsel->output)
		return evsel->output->foreign ? "sent only by tasks outside the target" :
						"nothing was sent";
	if (evsel->totals.count && evsel__is_gated(evsel))
		return "filtered out, or it counted less than one period";
	if (evsel->totals.count)
		return "it counted less than one period";
	if (!evsel->tev || !evsel->tev->counts.known)
		return evsel->tev && filtered ?
			       "never hit, or filtered out; the kernel does not count a tracepoint's hits" :
			       "never hit";
	if (!evsel->tev->counts.hits)
		return "never hit";
	return others_hit_too ? "filtered out, or hit only outside the target" :
				"hit, and filtered out";
}

static void print_event(const struct session *session, const struct evsel *evsel)
{
	const struct evsel_totals *totals = &evsel->totals;
	const struct probe_trace_event *tev = evsel->tev;
	bool whole_machine = session->target.kind == TARGET_CPUS && !session->opts->target.cpu_list;
	bool machine_wide = tev && (!tev->ops->per_process || session->target.kind == TARGET_CPUS);
	u64 missed = summary__missed_hits(evsel);
	struct buf line = {};

	buf__printf(&line, "%s: %" PRIu64 " sample%s kept, ", evsel->name, totals->kept,
		    text__plural(totals->kept));
	if (evsel->output && evsel->output->was_full)
		buf__printf(&line, "an unknown number lost");
	else
		buf__printf(&line, "%" PRIu64 " lost", totals->lost);
	if (tev && tev->counts.known) {
		/* Older kernels count a uprobe's hits without a lock, and drop some. */
		u64 hits = max(tev->counts.hits, totals->kept + totals->lost);

		buf__printf(&line, ", %" PRIu64 " hit%s%s", hits, text__plural(hits),
			    machine_wide ? " machine-wide" : "");
	}
	if (missed)
		buf__printf(&line, ", %" PRIu64 " missed machine-wide", missed);
	if (totals->throttled)
		buf__printf(&line, ", throttled %" PRIu64 " time%s", totals->throttled,
			    text__plural(totals->throttled));
	if (evsel__is_full(evsel))
		buf__printf(&line, " (the limit of nr=)");
	if (!totals->kept && !totals->lost && !missed)
		buf__printf(&line, " (%s)", why_no_samples(evsel, machine_wide && !whole_machine));
	log__line(LOG_NORMAL, PREFIX, "%s ]", buf__text(&line));
	buf__exit(&line);
}

/* A short name can mean another file than the one that runs, as under pyenv or a wrapper. */
static void hint_at_unused_file(struct session *session, const struct binaries *binaries)
{
	if (session->target.kind != TARGET_WORKLOAD || session->evlist.tracker->totals.lost)
		return;
	evlist__for_each(evsel, &session->evlist) {
		const struct probe_trace_event *tev = evsel->tev;

		if (!tev || !tev->ops->per_process || !tev->counts.known || tev->counts.hits ||
		    binaries__have_file(binaries, tev->sites.items->where))
			continue;
		pr_hint("%s is in %s, which the workload was not seen to load", evsel->name,
			tev->sites.items->where);
		return;
	}
}

void summary__print(struct session *session, const struct emitter *emitter)
{
	const struct writer *writer = emitter->writer;
	u64 kept = 0, lost = 0;

	evlist__for_each(evsel, &session->evlist) {
		if (!evsel__is_software(evsel, PERF_COUNT_SW_DUMMY))
			print_event(session, evsel);
		kept += evsel->totals.kept;
		lost += evsel->totals.lost - (evsel->output ? evsel->output->oversized : 0);
	}
	log__line(LOG_NORMAL, PREFIX, "Captured and wrote %.3f MB %s (%" PRIu64 " sample%s) ]",
		  (double)writer->size / MiB, writer->opts.path, kept, text__plural(kept));
	hint_at_unused_file(session, emitter->binaries);
	if (lost && !writer->full) {
		pr_warning("%" PRIu64 " sample%s came faster than they could be written", lost,
			   text__plural(lost));
		pr_hint("give a larger -m, or keep fewer in the program");
	}
	summary__warn(session);
}

void summary__warn(struct session *session)
{
	u64 untracked = session->evlist.tracker->totals.lost;

	outputs__warn(&session->outputs);
	tables__warn(&session->tables);
	vec__for_each(object, &session->objects) {
		follower__warn(&object->follower);
		warn_of_skipped_runs(&session->evlist, object->file);
	}
	if (session->members.in_use && (untracked || session->members.failed))
		pr_warning(
			"track was lost of some tasks, so their programs' output may be missing");
	if (untracked)
		pr_warning(
			"%" PRIu64
			" records of forks, names and maps were lost, so some samples may lack names or have old ones",
			untracked);
	if (session->evlist.pins.doubts) {
		pr_warning("uprobe hits may be missing: %" PRIu64
			   " time%s, a new task forked and exited faster than it could be followed",
			   session->evlist.pins.doubts, text__plural(session->evlist.pins.doubts));
		pr_hint("this cannot happen with -a, or from Linux 6.12 on");
	}
	target__warn_of_hotplug(&session->target);
}
