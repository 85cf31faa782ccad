/* SPDX-License-Identifier: GPL-2.0-only */
/* An evsel is one event of a run: what the user asked for, the resulting attr, and its ledger. */
#ifndef UTIL_EVENT_EVSEL_H
#define UTIL_EVENT_EVSEL_H

#include "util/event/event-config.h"
#include "util/event/ledger.h"
#include "util/event/output.h"
#include "util/insn/gate.h"
#include "util/probe/probe-event.h"

#include <linux/perf_event.h>

struct perf_cpu_map;
struct source;

enum evsel_kind {
	EVSEL_COUNTER,	   /* a software or hardware event, or a breakpoint */
	EVSEL_TRACE,	   /* a kprobe, uprobe or tracepoint, described by tev */
	EVSEL_GATE,	   /* samples of a tev that a gate sends, not the kernel: see insn/gate.h */
	EVSEL_OUTPUT,	   /* records that programs send to a perf event array */
	EVSEL_RINGBUF,	   /* records in a BPF ring buffer; the perf event only supplies an ID */
	EVSEL_OFF_CPU,	   /* like EVSEL_RINGBUF, for off-CPU periods: see offcpu/off-cpu.h */
	EVSEL_MAP_COUNTER, /* a counter that programs read from a perf event array */
	EVSEL_CALLS,   /* samples the entries of functions with uretprobes: stacks/probed-calls.h */
	EVSEL_TRACKER, /* reports mmap, comm, fork and exit records */
};

struct evsel {
	enum evsel_kind kind;
	u32 index; /* position in evlist->all */
	char *name;

	/* What the user asked for. */
	struct event_config config;
	struct sampling sampling; /* from the command's options, then the event's terms */
	struct event_modifiers modifiers;
	bool triggers;			   /* each sample triggers a flight recorder dump */
	const char *filter;		   /* the --filter text, or NULL */
	struct record_filter *late_filter; /* the compiled filter, if the drain must apply it */
	struct perf_cpu_map *pmu_cpus;	   /* the CPUs that its PMU counts on; NULL means all */

	const struct probe_trace_event *tev; /* for EVSEL_TRACE and EVSEL_GATE */
	struct bpf_output *output;	     /* owned; set if programs send the samples */
	struct source *source;		     /* the program that filters its hits, or NULL */
	const struct gate *gate;	     /* the gate around that program, or NULL */

	struct perf_event_attr attr; /* written once, by evlist__configure() */
	bool user_only; /* exclude_kernel is forced, because this user may not sample the kernel */
	struct ledger ledger;
};

/*
 * Creates the evsel for @spec or, if @tev is not NULL, for that one of its trace events. The terms
 * of @spec override @sampling. Returns NULL on failure. Free the result with evsel__delete().
 */
struct evsel *evsel__new(const struct event_spec *spec, const struct probe_trace_event *tev,
			 const struct sampling *sampling, struct error *err);
/* Like evsel__new(), but parses @text, which must be one counter or breakpoint. */
struct evsel *evsel__from_text(const char *text, const struct sampling *sampling,
			       struct error *err);
/* Turns @evsel, an EVSEL_TRACE with a gate, into an EVSEL_GATE. Takes ownership of @output. */
void evsel__receive_from_gate(struct evsel *evsel, struct bpf_output *output);
/*
 * Sets evsel->late_filter if the drain must apply the filter of @evsel, an EVSEL_TRACE. That is so
 * if the filter uses a converted value or an errno name, neither of which the kernel knows.
 */
int evsel__choose_late_filter(struct evsel *evsel, struct error *err);
/* Creates an EVSEL_MAP_COUNTER for the same event as @like. Returns NULL when out of memory. */
struct evsel *evsel__new_map_counter(const struct evsel *like);
/* Accepts NULL. */
void evsel__delete(struct evsel *evsel);

/* Explains in @err why perf_event_open() failed on @evsel with the positive errno @code. */
int evsel__explain_open_failure(const struct evsel *evsel, int code, struct error *err);

static inline bool evsel__is_software(const struct evsel *evsel, enum perf_sw_ids which)
{
	return evsel->config.type == PERF_TYPE_SOFTWARE && evsel->config.config == which;
}

static inline bool evsel__uses_ringbuf(const struct evsel *evsel)
{
	return evsel->kind == EVSEL_RINGBUF || evsel->kind == EVSEL_OFF_CPU;
}

/* Returns whether BPF programs send the samples of @evsel, instead of the kernel taking them. */
static inline bool evsel__is_sent(const struct evsel *evsel)
{
	return evsel->kind == EVSEL_GATE || evsel->kind == EVSEL_OUTPUT ||
	       evsel__uses_ringbuf(evsel);
}

static inline bool evsel__has_filter(const struct evsel *evsel)
{
	return evsel->filter || (evsel->output && evsel->output->selection.filter);
}

static inline bool evsel__is_uprobe(const struct evsel *evsel)
{
	return evsel->kind == EVSEL_TRACE && evsel->tev->ops->per_process;
}

/* Returns whether a sample can be taken at a uprobe. For an output, the sender may run at one. */
static inline bool evsel__may_be_at_uprobe(const struct evsel *evsel)
{
	return evsel->tev ? evsel->tev->ops->user_memory : evsel->kind == EVSEL_OUTPUT;
}

static inline bool evsel__copies_strings(const struct evsel *evsel)
{
	return evsel->gate && evsel->gate->settings.nr_strings;
}

/* Returns whether a SEC("perf_event") program filters the samples of @evsel. */
static inline bool evsel__has_overflow_program(const struct evsel *evsel)
{
	return evsel->kind == EVSEL_COUNTER && evsel->source;
}

/* Returns true for a sampling event, and false for a counting event. */
static inline bool evsel__samples(const struct evsel *evsel)
{
	return evsel->attr.sample_period;
}

/* Returns whether @evsel has as many samples as its nr= term allows. */
static inline bool evsel__is_full(const struct evsel *evsel)
{
	return evsel->sampling.max_samples && evsel->ledger.kept >= evsel->sampling.max_samples;
}

#endif
