// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/attr.h"

#include <time.h>

#include "util/base/text.h"
#include "util/sys/arch.h"
#include "util/sys/perf-event.h"

/* Extra callchain entries for the BPF frames (see bpf-frames.h) and the probed frame after them. */
#define BPF_FRAMES_MAX 16
/*
 * Bytes of user stack that are copied to repair frame-pointer callchains. The first size is enough
 * to find a uprobe's direct caller. The second is for walking past uretprobes.
 */
#define CALLER_COPY_SIZE  128
#define RETURNS_COPY_SIZE 4096

/* What all the evsels of a run have in common. */
struct run_attrs {
	const struct attr_opts *opts;
	bool identified; /* samples need PERF_SAMPLE_IDENTIFIER */
	bool has_uprobes;
	bool has_calls;	   /* the evlist has an EVSEL_CALLS event */
	bool shared_clock; /* timestamps must come from a clock that all CPUs share */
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
	/* exclude_guest is perf's default. Uncore PMUs refuse every exclude_* bit. */
	attr->exclude_guest = (attr->type < PERF_TYPE_MAX && !attr->exclude_user) || mods->precise;
	attr->read_format = PERF_FORMAT_ID | (kernel->format_lost ? PERF_FORMAT_LOST : 0);
}

static void set_rate(struct perf_event_attr *attr, const struct sampling *sampling,
		     const struct kernel_features *kernel)
{
	bool every_hit = attr->type == PERF_TYPE_TRACEPOINT || attr->type == PERF_TYPE_BREAKPOINT;

	if (sampling->period || (every_hit && !sampling->frequency)) {
		attr->sample_period = sampling->period ?: 1;
		/*
		 * With PERF_SAMPLE_PERIOD, a software event ignores its period and samples every
		 * hit.
		 */
		if (attr->sample_period > 1)
			attr->sample_type &= ~(u64)PERF_SAMPLE_PERIOD;
		return;
	}
	attr->freq = 1;
	attr->sample_freq = min(sampling->frequency ?: DEFAULT_FREQUENCY, kernel->max_frequency);
	attr->sample_type |= PERF_SAMPLE_PERIOD;
}

/* Sets the callchain fields of @attr as they are in the samples that the sink receives. */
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

/* Adds the registers and stack that stacks/stage.h needs. The stage removes them from samples. */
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
		/* The kernel refuses a sample_max_stack above its own limit. */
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

/* Configures an event that the kernel itself samples or counts on the target. */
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
	/* perf's unwinder also reads the program's data, so it needs the data mappings. */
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

/*
 * Configures an event that BPF programs send samples to. A perf event array accepts no inherited
 * event, so the event is opened per CPU, for all tasks.
 */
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

/*
 * Returns whether samples of @evsel can contain addresses in BPF programs. A probe or an output
 * never has its own ip in one, but its kernel callchain may pass through one.
 */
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

	/* Use the first evsel's sample_id fields, so that the tracker's records pass as its own. */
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
		/* perf's unwinder reads .eh_frame through a mapping that is not executable. */
		attr.mmap_data |= (evsel->attr.sample_type & PERF_SAMPLE_ADDR) ||
				  (evsel->attr.sample_stack_user &&
				   evsel->sampling.call_graph == CALL_GRAPH_DWARF);
	}
	/* PERF_SAMPLE_READ stops the kernel from swapping contexts: see compat/context-swap.h. */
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

/*
 * Returns whether the recorder matches samples with other records by their times: with calls of
 * probed functions, with copies of strings, or with mappings. An unstable perf clock stands still
 * while a timer tick is late, and a sample would then be matched with a later record.
 */
static bool matches_by_time(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (evsel__copies_strings(evsel) || evsel->sampling.call_graph == CALL_GRAPH_UNWIND)
			return true;
	}
	return evlist->calls.tev;
}

/*
 * Restricts a counter to user space and appends the u modifier to its name. perf does the same for
 * a user who may not sample the kernel.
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
		 * Records in a BPF ring buffer are timestamped by a BPF program, which cannot read
		 * perf's clock. Also, scripts rely on CLOCK_MONOTONIC for outputs when the target
		 * is a command or a list of tasks.
		 */
		.shared_clock = ringbufs || (outputs && opts->target != TARGET_CPUS) ||
				(!opts->kernel->stable_clock && matches_by_time(evlist)),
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
