/* SPDX-License-Identifier: GPL-2.0-only */
/* One event of a run: what was asked for, the attr that it comes to, and its ledger. */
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
	EVSEL_COUNTER, /* a software or hardware event, or a breakpoint */
	EVSEL_TRACE,   /* a kprobe, a uprobe or a tracepoint: its tev says which */
	EVSEL_GATE,    /* what a gate sends in place of the samples of its tev: see insn/gate.h */
	EVSEL_OUTPUT,  /* what programs send to a perf event array */
	EVSEL_RINGBUF, /* what they send to a BPF ring buffer. Its perf event only gives it an ID.
			*/
	EVSEL_OFF_CPU, /* the same, for the blocks of offcpu/off-cpu.h */
	EVSEL_MAP_COUNTER, /* a counter that programs read from a perf event array */
	EVSEL_CALLS, /* samples the calls that return probes wait for: see stacks/probed-calls.h */
	EVSEL_TRACKER, /* reports maps, names, forks and exits */
};

struct evsel {
	enum evsel_kind kind;
	u32 index; /* in its evlist */
	char *name;

	/* What was asked for. */
	struct event_config config;
	struct sampling sampling; /* the options, overridden by the event's terms */
	struct event_modifiers modifiers;
	bool triggers;			   /* each of its samples asks for a dump */
	const char *filter;		   /* or NULL */
	struct record_filter *late_filter; /* the same, if the drain has to apply it */
	struct perf_cpu_map *pmu_cpus;	   /* NULL if it counts on all */

	const struct probe_trace_event *tev; /* of EVSEL_TRACE and EVSEL_GATE */
	struct bpf_output *output;	     /* its own, if its samples are sent */
	struct source *source;		     /* whose program decides on its hits, or NULL */
	const struct gate *gate;	     /* around that program, or NULL */

	struct perf_event_attr attr; /* written once, by evlist__configure() */
	bool user_only; /* the attr leaves out the kernel, which this user may not see */
	struct ledger ledger;
};

/*
 * Makes the evsel of @spec, or with a @tev that of one of its trace events. The terms of @spec
 * override @sampling. Returns NULL on failure.
 */
struct evsel *evsel__new(const struct event_spec *spec, const struct probe_trace_event *tev,
			 const struct sampling *sampling, struct error *err);
/* The same for one event as typed, which must be neither an object nor a tracepoint. */
struct evsel *evsel__from_text(const char *text, const struct sampling *sampling,
			       struct error *err);
/* Makes @evsel, an EVSEL_TRACE with a gate, an EVSEL_GATE. It takes over @output. */
void evsel__receive_from_gate(struct evsel *evsel, struct bpf_output *output);
/*
 * The kernel has neither the values that we convert nor the names of errors. If the filter of
 * @evsel, an EVSEL_TRACE, uses any, this leaves it to the drain.
 */
int evsel__choose_late_filter(struct evsel *evsel, struct error *err);
/* Makes an EVSEL_MAP_COUNTER that counts what @like does. Returns NULL when out of memory. */
struct evsel *evsel__new_map_counter(const struct evsel *like);
/* Accepts NULL. */
void evsel__delete(struct evsel *evsel);

/* Sets @err for the errno @code, with which the kernel refused to open @evsel. */
int evsel__explain_open_failure(const struct evsel *evsel, int code, struct error *err);

static inline bool evsel__is_software(const struct evsel *evsel, enum perf_sw_ids which)
{
	return evsel->config.type == PERF_TYPE_SOFTWARE && evsel->config.config == which;
}

static inline bool evsel__uses_ringbuf(const struct evsel *evsel)
{
	return evsel->kind == EVSEL_RINGBUF || evsel->kind == EVSEL_OFF_CPU;
}

/* Whether its samples are sent by programs, and not taken by the kernel. */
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

/* An output's samples are wherever the program that sends them runs. */
static inline bool evsel__may_be_at_uprobe(const struct evsel *evsel)
{
	return evsel->tev ? evsel->tev->ops->user_memory : evsel->kind == EVSEL_OUTPUT;
}

static inline bool evsel__copies_strings(const struct evsel *evsel)
{
	return evsel->gate && evsel->gate->settings.nr_strings;
}

/* Whether a SEC("perf_event") program decides on its samples. */
static inline bool evsel__has_overflow_program(const struct evsel *evsel)
{
	return evsel->kind == EVSEL_COUNTER && evsel->source;
}

/* False for an evsel that only counts. */
static inline bool evsel__samples(const struct evsel *evsel)
{
	return evsel->attr.sample_period;
}

/* Whether it has as many samples as its nr= term allows. */
static inline bool evsel__is_full(const struct evsel *evsel)
{
	return evsel->sampling.max_samples && evsel->ledger.kept >= evsel->sampling.max_samples;
}

#endif
