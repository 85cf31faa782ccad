/* SPDX-License-Identifier: GPL-2.0-only */
/* One event of a recording: libperf's evsel, and the program and totals that go with it. */
#ifndef UTIL_RECORD_EVSEL_H
#define UTIL_RECORD_EVSEL_H

#include "util/probe/probe-event.h"
#include "util/record/target.h"
#include "util/spec/event-spec.h"
#include "util/spec/sampling.h"

#include <internal/evsel.h>

struct evsel_totals {
	u64 kept;      /* samples in the file */
	u64 lost;      /* samples that found no room */
	u64 count;     /* what the event counted, after its program and filter */
	u64 throttled; /* times that the kernel stopped sampling for a while */
	u64 enabled,
		running; /* the times of one that only counts, which may have shared its counter */
};

struct evsel {
	struct perf_evsel core;
	char *name;
	const char *filter;		     /* or NULL */
	const struct probe_trace_event *tev; /* NULL for a counter */
	struct perf_cpu_map *pmu_cpus;	     /* NULL if it counts on all */
	int prog_fd;			     /* not its own; -1 without a program */
	int carrier_fd;			     /* holds the program on the event: see carrier.h */
	u64 max_samples;		     /* nr=, or 0 */
	struct bpf_output *output;	     /* not its own; NULL unless programs send to it */
	struct evsel_totals totals;
};

/*
 * Makes the evsel of @spec, or with a @tev that of one of its trace events, with the attr that
 * perf would give it. Returns NULL on failure.
 */
struct evsel *evsel__new(const struct event_spec *spec, const struct probe_trace_event *tev,
			 const struct sampling *sampling, const struct target *target,
			 struct error *err);
/* The same for one event as typed, which must be neither an object nor a tracepoint. */
struct evsel *evsel__from_text(const char *text, const struct sampling *sampling,
			       const struct target *target, struct error *err);
/* Has it count without sampling. */
void evsel__count_only(struct evsel *evsel);
/* Returns the fd or a negative errno, with the reason in @err unless the task has gone (-ESRCH). */
int evsel__open(struct evsel *evsel, pid_t tid, int cpu, struct error *err);
void evsel__delete(struct evsel *evsel);

static inline bool evsel__is_full(const struct evsel *evsel)
{
	return evsel->max_samples && evsel->totals.kept >= evsel->max_samples;
}

static inline bool evsel__is_software(const struct evsel *evsel, enum perf_sw_ids which)
{
	return evsel->core.attr.type == PERF_TYPE_SOFTWARE && evsel->core.attr.config == which;
}

static inline bool evsel__samples(const struct evsel *evsel)
{
	return evsel->core.attr.sample_period;
}

/* Whether a SEC("perf_event") program decides on its samples. */
static inline bool evsel__is_gated(const struct evsel *evsel)
{
	return evsel->prog_fd >= 0 && !evsel->tev;
}

#endif
