// SPDX-License-Identifier: GPL-2.0-only
#include "util/run/plan.h"

#include <sys/resource.h>

#include "util/event/attr.h"
#include "util/event/output-evsels.h"
#include "util/loader/twins.h"
#include "util/stacks/calls-event.h"

/* The context for adding the evsels of one command-line event. */
struct adding {
	struct plan *plan;
	const struct event_spec *spec;
};

static struct output_plan output_plan(struct plan *plan)
{
	return (struct output_plan){
		.evlist = &plan->evlist,
		.arrays = &plan->arrays,
		.sampling = &plan->opts->sampling,
		.opts = &plan->opts->outputs,
		.untyped = plan->opts->sink.ops->counts_suffice,
	};
}

static int add_evsel(const struct probe_trace_event *tev, const struct adding *adding,
		     struct error *err)
{
	struct plan *plan = adding->plan;

	return evlist__add(&plan->evlist, evsel__new(adding->spec, tev, &plan->opts->sampling, err),
			   err);
}

/*
 * The probes at the two ends of a span are not recorded, so they get no evsel. A uprobe still needs
 * a perf event, its anchor, to be installed in the target's processes.
 */
static int add_anchor(struct plan *plan, const struct source *source,
		      const struct probe_trace_event *tev, struct error *err)
{
	const struct probed_object *object = container_of(source->file, struct probed_object, file);
	const struct anchor anchor = { tev->id, !object->gating.sampling.no_inherit };

	if (!tev->ops->per_process || plan->target.kind == TARGET_CPUS)
		return 0;
	return vec__append(&plan->evlist.anchors, anchor) ? error__nomem(err) : 0;
}

static int add_program_evsel(struct source_event *event, struct source *source, void *arg,
			     struct error *err)
{
	const struct adding *adding = arg;
	struct plan *plan = adding->plan;
	struct evsel *evsel;

	if (event->gate.settings.action == GATE_PAIRS)
		return add_anchor(plan, source, event->tev, err);
	if (add_evsel(event->tev, adding, err))
		return error__code(err);
	evsel = evlist__at(&plan->evlist, plan->evlist.all.nr - 1);
	evsel->source = source;
	evsel->ledger.timed = adding->spec->timing;
	evsel->ledger.keeps_all = bpf_file__is_built_in(source->file);
	if (evsel->ledger.keeps_all && evsel->filter && event->tev->format.len &&
	    record_filter__check_fields(evsel->filter, event->tev->format.data, err))
		return error__prefix(err, "%s: --filter", evsel->name);
	evsel->gate = source__has(source, ADD_GATE) ? &event->gate : NULL;
	if (!evsel->gate || !event->output)
		return evsel__choose_late_filter(evsel, err) ?
			       error__prefix(err, "%s: --filter", evsel->name) :
			       0;
	evsel__receive_from_gate(evsel, event->output);
	event->output = NULL;
	if (event->gate.settings.action == GATE_SENDS &&
	    vec__append(&plan->arrays,
			((struct event_array_entry){ &event->gate.samples, NULL, evsel })))
		return error__nomem(err);
	return 0;
}

static int add_object_evsels(struct plan *plan, struct probed_object *object, struct error *err)
{
	const struct output_plan outputs = output_plan(plan);
	const struct bpf_file *file = &object->file;

	if (bpf__foreach_tev(object, add_program_evsel, &(struct adding){ plan, file->spec }, err))
		return error__code(err);
	vec__for_each(source, &object->sources) {
		if (program__is_attached(source->program) && source->ops->add_evsel &&
		    source->ops->add_evsel(source, &plan->evlist, &plan->opts->sampling, err))
			return error__prefix(err, "%s: program %s", file->path,
					     source->program->spec.name);
	}
	return event_arrays__add_counters(&plan->arrays, &plan->evlist, file, err) ?:
		       outputs__add_object(&outputs, file, err);
}

/* All objects share one map of target tasks. Returns the largest capacity that any asks for. */
static u32 scope_capacity(const struct plan *plan)
{
	u32 capacity = 0;

	vec__for_each(object, &plan->objects)
		capacity = max(capacity, task_scope__wanted_by(object->file.object));
	return capacity;
}

static int add_object(struct plan *plan, struct probed_object *object, struct error *err)
{
	const struct gating_opts gating = { &plan->scope, &plan->target, &plan->opts->sampling,
					    plan->opts->sink.ops->counts_suffice };
	const struct bpf_file *file = &object->file;

	if (task_scope__wanted_by(file->object)) {
		plan->scope.asked = true;
		if (task_scope__check_object(file->object, &plan->target, err) ||
		    task_scope__create(&plan->scope, err))
			return error__prefix(err, "%s", file->path);
	}
	object->skip_missing = plan->opts->skip_missing;
	/* Samples identify a function by address, but counting needs an event for each function. */
	if (bpf_file__is_built_in(file) && object->sources.items->ops->has_trace_events)
		file->programs.items->spec.point.event_per_function =
			gating.counts_suffice && !file->spec->until;
	if (bpf__probe(object, &plan->probes, err) || bpf__load(object, &gating, err))
		return error__code(err);
	if (object->failures.nr) {
		*err = object->failures.items[0];
		return error__code(err);
	}
	if (bpf_file__check_use(file, err) || add_object_evsels(plan, object, err))
		return error__code(err);
	twins__warn(file);
	if (!bpf_file__is_built_in(file) && vec__append(&plan->kept.files, file))
		return error__nomem(err);
	if (!plan->opts->tables.shown)
		return 0;
	return tables__add_object(&plan->tables, file->object, file->path, &file->maps, err);
}

static int add_tracepoints(struct adding *adding, struct error *err)
{
	const struct section_spec where = { .kind = SECTION_TRACEPOINT,
					    .name = adding->spec->name };
	struct probe_set *probes = &adding->plan->probes;
	tevs_t tevs = {};
	int ret = probe_set__find(probes, &where, &tevs, err);

	vec__for_each(tev, &tevs) {
		ret = ret ?: probe_set__create(probes, *tev, err);
		ret = ret ?: add_evsel(*tev, adding, err);
	}
	vec__exit(&tevs);
	return ret;
}

/* Opens the objects in order. Stops at the first failure, and stores its error in @failure. */
static void open_objects(struct plan *plan, struct error *failure)
{
	/* Sources point into their objects, so the array must never be reallocated. */
	if (vec__reserve(&plan->objects, plan->opts->events.nr)) {
		error__nomem(failure);
		return;
	}
	vec__for_each(spec, &plan->opts->events) {
		struct probed_object *object = &plan->objects.items[plan->objects.nr];

		if (!event_spec__has_programs(spec))
			continue;
		if (bpf__prepare_load(object, spec, &plan->opts->compile, failure)) {
			bpf__close(object);
			return;
		}
		plan->objects.nr++;
	}
}

static int add_events(struct plan *plan, struct error *err)
{
	struct error open_failure = {};
	size_t nr_objects = 0;
	int ret = 0;

	open_objects(plan, &open_failure);
	plan->scope.capacity = scope_capacity(plan);
	vec__for_each(spec, &plan->opts->events) {
		struct adding adding = { plan, spec };

		if (spec->kind == EVENT_TRACEPOINT) {
			ret = add_tracepoints(&adding, err);
		} else if (!event_spec__has_programs(spec)) {
			ret = add_evsel(NULL, &adding, err);
		} else if (nr_objects < plan->objects.nr) {
			ret = add_object(plan, &plan->objects.items[nr_objects++], err);
		} else {
			*err = open_failure;
			ret = error__code(err);
		}
		if (ret)
			break;
	}
	while (plan->objects.nr > nr_objects)
		bpf__close(&plan->objects.items[--plan->objects.nr]);
	return ret;
}

static bool names_events(const struct record_opts *opts)
{
	return opts->events.nr > opts->nr_switch_events;
}

/*
 * Without -e, samples cycles as perf does, or cpu-clock if there is no cycles counter. If events
 * were given but none has an evsel, adds a dummy event so that the run still follows the target.
 */
static int add_default_event(struct plan *plan, struct error *err)
{
	const char *name = "dummy:u";

	/*
	 * --off-cpu without -e gets the default event only when recording a file, as in perf
	 * record.
	 */
	if (plan->opts->off_cpu.wanted &&
	    (names_events(plan->opts) || plan->opts->sink.ops->counts_suffice ||
	     plan->opts->sink.printer))
		return 0;
	if (!names_events(plan->opts))
		name = kernel_features__can_sample_cycles() ? "cycles" : "cpu-clock";
	return evlist__add(&plan->evlist, evsel__from_text(name, &plan->opts->sampling, err), err);
}

/* Loads the --off-cpu programs. For stat, also adds their totals and histogram maps as tables. */
static int add_off_cpu(struct plan *plan, struct error *err)
{
	const struct record_opts *opts = plan->opts;
	const struct off_cpu_plan wanted = {
		.opts = &opts->off_cpu,
		.sampling = &opts->sampling,
		.target = &plan->target,
		.scope = &plan->scope,
		.ring_size = opts->ring_size,
		.counts_suffice = opts->sink.ops->counts_suffice,
	};
	struct off_cpu *off_cpu = &plan->off_cpu;

	if (off_cpu__load(off_cpu, &wanted, &plan->evlist, err))
		return error__code(err);
	if (!off_cpu->object || !wanted.counts_suffice)
		return 0;
	return tables__add_object(&plan->tables, off_cpu->object, OFF_CPU_EVENT, &off_cpu->maps,
				  err);
}

/* The workload has already been forked, so it keeps the user's RLIMIT_NOFILE. */
static void raise_fd_limit(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

int plan__build(struct plan *plan, const struct record_opts *opts, pid_t workload,
		struct error *err)
{
	const struct target *target = &plan->target;
	struct output_plan outputs;

	*plan = (struct plan){ .opts = opts, .tables.opts = &opts->tables };
	outputs = output_plan(plan);
	raise_fd_limit();
	if (target__init(&plan->target, &opts->target, workload, err))
		return error__code(err);
	plan->kernel = kernel_features__probe();
	plan->probes.vmlinux = opts->vmlinux;
	if (target->kind == TARGET_TASKS && target->tids.nr && !opts->target.user)
		plan->probes.task = target->tids.items[target->tids.nr - 1];
	if (add_events(plan, err) ||
	    ((!plan->evlist.all.nr || !names_events(opts)) && add_default_event(plan, err)) ||
	    add_off_cpu(plan, err) || tables__apply_options(&plan->tables, err) ||
	    outputs__finish(&outputs, err))
		return error__code(err);
	if (!opts->sink.ops->counts_suffice && calls_event__add(&plan->evlist, &plan->probes, err))
		return error__code(err);
	return evlist__configure(
		&plan->evlist,
		&(struct attr_opts){ &plan->kernel, target->kind, opts->sink.ops->counts_suffice },
		err);
}

void plan__exit(struct plan *plan)
{
	tables__exit(&plan->tables);
	vec__exit(&plan->kept.files);
	vec__exit(&plan->arrays);
	evlist__exit(&plan->evlist);
	off_cpu__exit(&plan->off_cpu);
	vec__for_each(object, &plan->objects)
		bpf__close(object);
	vec__exit(&plan->objects);
	probe_set__exit(&plan->probes);
	task_scope__exit(&plan->scope);
	target__exit(&plan->target);
}
