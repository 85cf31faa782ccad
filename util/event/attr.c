// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/attr.h"

#include <time.h>

#include "util/base/text.h"
#include "util/sys/arch.h"
#include "util/sys/perf-event.h"

/* Room for the frames of bpf-frames.h and the place after them. */
#define BPF_FRAMES_MAX 16
/* Of the stack, to mend frame pointers with: for the direct caller, and below return probes. */
#define CALLER_COPY_SIZE  128
#define RETURNS_COPY_SIZE 4096

/* What all the evsels of a run have in common. */
struct run_attrs {
	const struct attr_opts *opts;
	bool identified; /* a sample has to say which event it is from */
	bool has_uprobes;
	bool has_calls;	   /* the evlist has that event */
	bool shared_clock; /* times have to come from a clock that all CPUs share */
};

static void set_identity(struct perf_event_attr *attr, const struct evsel *evsel,
			 const struct kernel_features *kernel)
{
	const struct event_modifiers *mods = &evsel->modifiers;
	const bool chosen = event_modifiers__choose_level(mods);

	attr->type = evsel->config.type;
	attr->config = evsel->config.config;
	attr->config1 = evsel->config.config1;
	attr->config2 = evsel->config.config2;
	attr->bp_type = evsel->config.bp_type;
	attr->exclude_user = chosen && !mods->user;
	attr->exclude_kernel = (chosen && !mods->kernel) || evsel->user_only;
	attr->exclude_hv = (chosen && !mods->hypervisor) || evsel->user_only;
	/* perf's default. PMUs outside the CPU refuse any exclusion. */
	attr->exclude_guest = (attr->type < PERF_TYPE_MAX && !attr->exclude_user) || mods->precise;
	attr->read_format = PERF_FORMAT_ID | (kernel->format_lost ? PERF_FORMAT_LOST : 0);
}

static void set_rate(struct perf_event_attr *attr, const struct sampling *sampling,
		     const struct kernel_features *kernel)
{
	bool every_hit = attr->type == PERF_TYPE_TRACEPOINT || attr->type == PERF_TYPE_BREAKPOINT;

	if (sampling->period || (every_hit && !sampling->frequency)) {
		attr->sample_period = sampling->period ?: 1;
		/* With PERIOD in its samples, a software event ignores its period and takes all. */
		if (attr->sample_period > 1)
			attr->sample_type &= ~(u64)PERF_SAMPLE_PERIOD;
		return;
	}
	attr->freq = 1;
	attr->sample_freq = min(sampling->frequency ?: DEFAULT_FREQUENCY, kernel->max_frequency);
	attr->sample_type |= PERF_SAMPLE_PERIOD;
}

/* As the sink gets it. */
static void set_call_graph(struct perf_event_attr *attr, const struct sampling *sampling)
{
	if (sampling->call_graph == CALL_GRAPH_NONE)
		return;
	attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
	attr->sample_max_stack = sampling->max_stack;
	if (sampling->call_graph == CALL_GRAPH_FP)
		attr->sample_regs_user = host_arch.fp_regs;
	if (sampling->call_graph == CALL_GRAPH_DWARF) {
		attr->sample_type |= PERF_SAMPLE_STACK_USER;
		attr->sample_regs_user = host_arch.unwind_regs;
		attr->sample_stack_user = sampling__stack_size(sampling);
		attr->exclude_callchain_user = 1;
	}
	if (attr->sample_regs_user)
		attr->sample_type |= PERF_SAMPLE_REGS_USER;
}

static void set_copy(struct perf_event_attr *attr, u64 regs, u32 size)
{
	attr->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
	attr->sample_regs_user = regs;
	attr->sample_stack_user = size;
}

static bool is_at_kernel_entry(const struct evsel *evsel)
{
	if (evsel->kind != EVSEL_TRACE || evsel->tev->retprobe)
		return false;
	vec__for_each(site, &evsel->tev->sites) {
		if (!site->entry)
			return false;
	}
	return evsel->tev->sites.nr;
}

/* What stacks/stage.h needs, and takes out again. */
static void set_staged(struct perf_event_attr *attr, const struct evsel *evsel,
		       const struct run_attrs *run)
{
	const struct sampling *sampling = &evsel->sampling;

	if (!(attr->sample_type & PERF_SAMPLE_CALLCHAIN))
		return;
	if (host_arch.fp_regs && is_at_kernel_entry(evsel)) {
		attr->sample_type |= PERF_SAMPLE_REGS_INTR;
		attr->sample_regs_intr = host_arch.fp_regs;
	}
	if (sampling->call_graph == CALL_GRAPH_UNWIND) {
		set_copy(attr, host_arch.unwind_regs, sampling__stack_size(sampling));
		/* The kernel refuses more than it would walk itself. */
		if (attr->sample_max_stack > PERF_MAX_STACK_DEPTH)
			attr->sample_max_stack = 0;
	}
	if (sampling->call_graph != CALL_GRAPH_FP || evsel__uses_ringbuf(evsel))
		return;
	if (run->has_calls)
		set_copy(attr, host_arch.frame_regs, RETURNS_COPY_SIZE);
	else if (run->has_uprobes && evsel__may_be_at_uprobe(evsel) && !host_arch.fp_regs)
		set_copy(attr, host_arch.frame_regs, CALLER_COPY_SIZE);
}

/* An event that the kernel samples or counts on the target. */
static void set_taken(struct perf_event_attr *attr, const struct evsel *evsel,
		      const struct attr_opts *opts)
{
	const struct sampling *sampling = &evsel->sampling;

	attr->enable_on_exec = opts->target == TARGET_WORKLOAD;
	attr->inherit = !sampling->no_inherit;
	if (evsel->kind == EVSEL_TRACE)
		attr->sample_type |= PERF_SAMPLE_RAW | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD;
	if (opts->target == TARGET_CPUS || sampling->cpu || sampling->raw)
		attr->sample_type |= PERF_SAMPLE_CPU;
	if (sampling->raw)
		attr->sample_type |= PERF_SAMPLE_RAW;
	/* perf's unwinder reads the program's data too, and so needs those maps. */
	if (sampling->addresses || sampling->call_graph == CALL_GRAPH_DWARF)
		attr->sample_type |= PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC;
	set_call_graph(attr, sampling);
	if (opts->counts_suffice && evsel->late_filter) {
		attr->sample_period = 1;
		return;
	}
	if (opts->counts_suffice && !evsel__has_overflow_program(evsel)) {
		attr->read_format |=
			PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
		return;
	}
	attr->precise_ip = evsel->modifiers.precise;
	set_rate(attr, sampling, opts->kernel);
}

/* An event that programs send to. No map takes an inherited event, so it is on whole CPUs. */
static void set_sent(struct perf_event_attr *attr, const struct evsel *evsel,
		     const struct attr_opts *opts)
{
	attr->sample_type |= PERF_SAMPLE_RAW | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD;
	if (evsel->kind == EVSEL_GATE && evsel->gate->settings.action == GATE_COUNTS)
		return;
	attr->sample_period = 1;
	if (evsel->kind == EVSEL_RINGBUF)
		return;
	set_call_graph(attr, &evsel->sampling);
	if (evsel->kind == EVSEL_OFF_CPU)
		attr->sample_type &= ~(u64)PERF_SAMPLE_RAW;
	if (evsel->output->place == PLACE_IN_USER_SPACE) {
		attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
		attr->exclude_callchain_kernel = 1;
		attr->exclude_callchain_user = 0;
		if (!evsel__records_callchain(evsel) ||
		    evsel->sampling.call_graph == CALL_GRAPH_DWARF)
			attr->sample_max_stack = 1;
	}
	if (evsel->output->place != PLACE_IN_CALLCHAIN || opts->counts_suffice)
		return;
	attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
	attr->exclude_callchain_user |= !evsel__records_callchain(evsel);
	if ((attr->sample_max_stack || !evsel__records_callchain(evsel)) &&
	    attr->sample_max_stack + BPF_FRAMES_MAX <= PERF_MAX_STACK_DEPTH)
		attr->sample_max_stack += BPF_FRAMES_MAX;
}

static struct perf_event_attr build(const struct evsel *evsel, const struct run_attrs *run)
{
	const struct sampling *sampling = &evsel->sampling;
	struct perf_event_attr attr = { .size = ATTR_SIZE };

	set_identity(&attr, evsel, run->opts->kernel);
	if (evsel->kind == EVSEL_MAP_COUNTER)
		return attr;
	attr.disabled = attr.sample_id_all = 1;
	attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
			   (run->identified ? PERF_SAMPLE_IDENTIFIER : 0);
	attr.use_clockid = sampling->use_clockid || run->shared_clock;
	if (attr.use_clockid)
		attr.clockid = sampling->use_clockid ? sampling->clockid : CLOCK_MONOTONIC;
	if (evsel__is_sent(evsel))
		set_sent(&attr, evsel, run->opts);
	else
		set_taken(&attr, evsel, run->opts);
	set_staged(&attr, evsel, run);
	return attr;
}

/* A probe or an output is never in a BPF program itself, but a kernel callchain may pass one. */
static bool may_sample_bpf_code(const struct evsel *evsel)
{
	if (!evsel__samples(evsel) || evsel->attr.exclude_kernel ||
	    (evsel->tev && evsel->tev->ops->user_memory))
		return false;
	return evsel->kind == EVSEL_COUNTER || evsel__records_callchain(evsel);
}

static struct perf_event_attr build_tracker(const struct evlist *evlist,
					    const struct attr_opts *opts)
{
	const struct perf_event_attr *first = &evlist__at(evlist, 0)->attr;
	struct perf_event_attr attr = perf_event__dummy_attr();

	/* Its records end in the same fields as the first evsel's, and so pass for those. */
	attr.sample_type = first->sample_type & SAMPLE_ID_FIELDS;
	attr.sample_id_all = 1;
	attr.read_format = first->read_format & (PERF_FORMAT_ID | PERF_FORMAT_LOST);
	attr.enable_on_exec = opts->target == TARGET_WORKLOAD;
	attr.use_clockid = first->use_clockid;
	attr.clockid = first->clockid;
	attr.mmap = attr.mmap2 = attr.comm = attr.comm_exec = attr.task = 1;
	attr.build_id = opts->kernel->build_id;
	evlist__for_each(evsel, evlist) {
		attr.inherit |= !evsel->sampling.no_inherit;
		attr.ksymbol |= may_sample_bpf_code(evsel);
		/* perf's unwinder reads .eh_frame through a mapping that is not code. */
		attr.mmap_data |= (evsel->attr.sample_type & PERF_SAMPLE_ADDR) ||
				  (evsel->attr.sample_stack_user &&
				   evsel->sampling.call_graph == CALL_GRAPH_DWARF);
	}
	/* This forbids the swap of events that compat/context-swap.h describes. */
	if (evlist__inherits_uprobes(evlist) && opts->target != TARGET_CPUS &&
	    opts->kernel->inherit_and_read)
		attr.sample_type |= PERF_SAMPLE_READ;
	return attr;
}

static struct perf_event_attr build_calls(const struct evlist *evlist)
{
	const struct perf_event_attr *tracker = &evlist->tracker.attr;
	struct perf_event_attr attr = {
		.size = ATTR_SIZE,
		.type = evlist->calls.config.type,
		.config = evlist->calls.config.config,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
		.read_format = tracker->read_format,
		.disabled = 1,
		.inherit = tracker->inherit,
		.enable_on_exec = tracker->enable_on_exec,
		.sample_id_all = 1,
		.use_clockid = tracker->use_clockid,
		.clockid = tracker->clockid,
	};

	set_copy(&attr, host_arch.frame_regs, sizeof(u64));
	return attr;
}

static bool has_uprobes(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (evsel->tev && evsel->tev->ops->user_memory)
			return true;
	}
	return false;
}

/* As perf does, samples user space alone for a user who may see no more, and adds :u to the name.
 */
static int fall_back_to_user_space(struct evsel *evsel)
{
	const struct event_modifiers *mods = &evsel->modifiers;
	char *name;

	if (evsel->kind != EVSEL_COUNTER || event_modifiers__choose_level(mods))
		return 0;
	name = text__printf("%s%su", evsel->name, text__ends_with(evsel->name, "/") ? "" : ":");
	if (!name)
		return -ENOMEM;
	free(evsel->name);
	evsel->name = name;
	evsel->user_only = true;
	return 0;
}

int evlist__configure(struct evlist *evlist, const struct attr_opts *opts, struct error *err)
{
	const bool ringbufs =
		evlist__has_kind(evlist, EVSEL_RINGBUF) || evlist__has_kind(evlist, EVSEL_OFF_CPU);
	const bool outputs = evlist__has_kind(evlist, EVSEL_OUTPUT);
	const struct run_attrs run = {
		.opts = opts,
		.has_uprobes = has_uprobes(evlist),
		.has_calls = evlist->calls.tev,
		.identified = evlist->all.nr > 1 || opts->target == TARGET_TASKS || outputs ||
			      ringbufs || evlist__has_kind(evlist, EVSEL_GATE),
		/*
		 * A ring buffer's records get their times from a program, which cannot read perf's
		 * own clock. And scripts count on CLOCK_MONOTONIC for the outputs of a command or
		 * of tasks.
		 */
		.shared_clock = ringbufs || (outputs && opts->target != TARGET_CPUS),
	};

	evlist__for_each(evsel, evlist) {
		if (opts->kernel->user_only && fall_back_to_user_space(evsel))
			return error__nomem(err);
		evsel->attr = build(evsel, &run);
	}
	vec__for_each(counter, &evlist->map_counters)
		(*counter)->attr = build(*counter, &run);
	evlist->tracker = (struct evsel){
		.kind = EVSEL_TRACKER,
		.name = "the event that tracks tasks",
		.attr = build_tracker(evlist, opts),
	};
	if (evlist->calls.tev)
		evlist->calls.attr = build_calls(evlist);
	return 0;
}

struct perf_event_attr evsel__recorded_attr(const struct evsel *evsel)
{
	struct perf_event_attr attr = evsel->attr;

	attr.sample_type &= ~(u64)(PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER |
				   PERF_SAMPLE_STACK_USER | PERF_SAMPLE_REGS_INTR);
	attr.exclude_callchain_kernel = attr.exclude_callchain_user = attr.sample_max_stack = 0;
	attr.sample_regs_user = attr.sample_regs_intr = attr.sample_stack_user = 0;
	if (evsel->kind != EVSEL_RINGBUF)
		set_call_graph(&attr, &evsel->sampling);
	if (!evsel__is_sent(evsel))
		return attr;
	attr.inherit = !evsel->sampling.no_inherit;
	if (evsel->output->typed || evsel->kind == EVSEL_GATE) {
		attr.type = PERF_TYPE_TRACEPOINT;
		attr.config = evsel->output->typed ? evsel->output->format_id : evsel->tev->id;
	}
	if (evsel->kind == EVSEL_GATE && evsel->output->selection.interval) {
		attr.freq = 1;
		attr.sample_freq = NSEC_PER_SEC / evsel->output->selection.interval;
	} else if (evsel->kind == EVSEL_GATE) {
		attr.sample_period = evsel->sampling.period ?: 1;
	}
	return attr;
}
