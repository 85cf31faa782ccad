// SPDX-License-Identifier: GPL-2.0-only
#include "util/run/notices.h"

#include <bpf/libbpf.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/event/cut-strings.h"
#include "util/event/output-evsels.h"
#include "util/sys/bpf-info.h"

static bool has_evsel(const struct plan *plan, const struct source *source)
{
	evlist__for_each(evsel, &plan->evlist) {
		if (evsel->source == source)
			return true;
	}
	return false;
}

static void tell_of_program(const struct source *source)
{
	const struct program *program = source->program;
	const char *name = bpf_program__name(program->prog), *path = source->file->path;
	const char *section = bpf_program__section_name(program->prog);

	if (program->left_out && !program->skipped)
		pr_warning("%s: %s (%s) is not loaded: %s", path, name, section, program->left_out);
	else if (!program->left_out && program->spec.unattached &&
		 !program__is_tail_called(source->file, program))
		pr_warning(
			"%s: %s (%s) never runs: no --attach gives it a target, and no array of programs holds it",
			path, name, section);
}

/*
 * If the program of @source could only be loaded without @addition (see gating.h), returns a
 * description of the consequence. Otherwise returns NULL.
 */
static const char *cost_of_fallback(const struct source *source, enum program_addition addition)
{
	if (source->program->left_out || !source->why_less || source__has(source, addition))
		return NULL;
	if (addition == ADD_WRAPPERS)
		return source->wanted & ADD_WRAPPERS ?
			       "its perf event arrays get the records of every task, and what its ring buffers refuse is not counted" :
			       NULL;
	/*
	 * The kernel samples a USDT marker without a gate, and usdt.c reports the fields affected.
	 */
	if (!source->ops->describe_sample || source->ops == &usdt_source)
		return NULL;
	return source->ops->has_trace_events ?
		       "the hits that it drops are hidden from other perf users too" :
		       "its result keeps no sample";
}

/* Warns once for each consequence, and names the first program that it applies to. */
static void warn_of_fallbacks(const struct probed_object *object, enum program_addition addition)
{
	vec__for_each(source, &object->sources) {
		const char *cost = cost_of_fallback(source, addition);
		size_t before = 0, after = 0;

		if (!cost)
			continue;
		vec__for_each(other, &object->sources) {
			if (other != source && cost_of_fallback(other, addition) == cost)
				++*(other < source ? &before : &after);
		}
		if (before)
			continue;
		pr_warning("%s: %s runs without %s, so %s: %s", object->file.path,
			   bpf_program__name(source->program->prog),
			   addition == ADD_GATE ? "a gate" : "wrappers for its output", cost,
			   source->why_less);
		if (after)
			pr_hint("so %s %zu more of its programs", after == 1 ? "does" : "do",
				after);
	}
}

/* Names the kinds of map in @file whose contents are shown unfiltered. Returns NULL if none. */
static const char *unfiltered_maps(const struct plan *plan, const struct bpf_file *file)
{
	bool ringbufs = false, maps = false;

	vec__for_each(map, &file->maps) {
		ringbufs |= map->type == BPF_MAP_TYPE_RINGBUF;
		maps |= tables__show_map(&plan->tables, map);
	}
	if (!maps)
		return ringbufs ? "ring buffers" : NULL;
	return ringbufs ? "maps and ring buffers" : "maps";
}

static void tell_of_other_tasks(const struct plan *plan, const struct probed_object *object)
{
	const char *maps = unfiltered_maps(plan, &object->file), *path = object->file.path;
	const struct record_opts *opts = plan->opts;
	enum source_tasks widest = TASKS_TARGET;
	bool unexpected = false, restricted;

	vec__for_each(source, &object->sources) {
		if (!program__is_attached(source->program))
			continue;
		widest = min(widest, source->ops->tasks);
		/* Users already expect kprobes and tracepoints to fire for every task. */
		unexpected |= source->ops->tasks == TASKS_ALL &&
			      source->program->spec.kind > SECTION_TRACEPOINT;
	}
	restricted = bpf_file__is_built_in(&object->file) || object->file.spec->target_only ||
		     task_scope__wanted_by(object->file.object);
	if (restricted || widest == TASKS_TARGET || target__is_machine(&plan->target) ||
	    (!maps && !unexpected))
		return;
	if (!maps)
		pr_notice(
			"%s: its programs run for every task, though only the target's hits are recorded",
			path);
	else if (plan->target.kind == TARGET_CPUS || widest == TASKS_ALL)
		pr_notice("%s: its %s hold the whole machine's activity, not only the target's",
			  path, maps);
	else if (opts->target.tids.nr || opts->sampling.no_inherit)
		pr_notice("%s: its %s hold the activity of all the threads of a target's process",
			  path, maps);
	else
		return;
	pr_hint("--target-only after its -e leaves out the rest; so can a program, with perf_bpf_is_target()");
}

/* As in perf, -F and -c apply to every event, but users seldom mean them for a program's event. */
static void warn_of_rates(const struct plan *plan)
{
	const struct sampling *asked = &plan->opts->sampling;

	if (asked->frequency != FREQUENCY_MAX && asked->frequency > plan->kernel.max_frequency)
		pr_warning("-F is cut to %" PRIu64
			   ", the value of kernel.perf_event_max_sample_rate",
			   plan->kernel.max_frequency);
	evlist__for_each(evsel, &plan->evlist) {
		if (evsel->tev && evsel->source && !evsel->ledger.keeps_all &&
		    (asked->frequency || asked->period) && !plan->opts->sink.ops->counts_suffice &&
		    evsel->sampling.period != 1) {
			pr_warning(
				"%s applies to %s too, so only some of the hits that its program keeps are recorded",
				asked->frequency ? "-F" : "-c", evsel->name);
			pr_hint("for all of them, write FILE.o/period=1/");
			return;
		}
	}
}

void notices__at_start(const struct plan *plan, struct session *session)
{
	vec__for_each(object, &plan->objects) {
		tell_of_other_tasks(plan, object);
		warn_of_fallbacks(object, ADD_GATE);
		warn_of_fallbacks(object, ADD_WRAPPERS);
		vec__for_each(source, &object->sources)
			tell_of_program(source);
	}
	target__tell_of_children(&plan->target);
	shared_tracepoints__warn(&session->shared_tracepoints, &session->fds);
	warn_of_rates(plan);
}

/*
 * A program without an evsel has no summary line to show the runs that the kernel skipped. Those
 * runs are still missing from its maps and outputs.
 */
static void warn_of_skipped_runs(const struct plan *plan, const struct source *source)
{
	const u64 skipped = bpf_info__of_program(source__prog_fd(source)).recursion_misses;

	if (skipped && !has_evsel(plan, source))
		pr_warning("%s: the kernel skipped %s %" PRIu64
			   " time%s, machine-wide, since a program was running on that CPU already",
			   source->file->path, bpf_program__name(source->program->prog), skipped,
			   text__plural(skipped));
}

void notices__at_end(const struct plan *plan, struct session *session)
{
	const u64 untracked = ledger__lost(&plan->evlist.tracker.ledger);
	const u64 races = session->swap_guard.races;

	shared_tracepoints__warn(&session->shared_tracepoints, &session->fds);
	cut_strings__warn(&plan->evlist);
	outputs__warn(&plan->evlist);
	if (!plan->opts->sink.ops->counts_suffice)
		off_cpu__print_totals(&plan->off_cpu);
	off_cpu__warn(&plan->off_cpu);
	tables__warn(&plan->tables);
	task_scope__warn(&plan->scope);
	vec__for_each(object, &plan->objects) {
		vec__for_each(source, &object->sources)
			warn_of_skipped_runs(plan, source);
	}
	if (untracked)
		pr_warning(
			"%" PRIu64
			" records of forks, names and maps were lost, so some samples may lack names or have old ones",
			untracked);
	if (races) {
		pr_warning("uprobe hits may be missing: %" PRIu64
			   " time%s, a new task forked and exited faster than it could be followed",
			   races, text__plural(races));
		pr_hint("this cannot happen with -a, or from Linux 6.12 on");
	}
	target__warn_of_hotplug(&plan->target, evlist__has_kind(&plan->evlist, EVSEL_OUTPUT) ||
						       evlist__has_kind(&plan->evlist, EVSEL_GATE));
}
