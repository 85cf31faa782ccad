/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds each evsel's perf_event_attr. No other module writes them. This makes no system calls. */
#ifndef UTIL_EVENT_ATTR_H
#define UTIL_EVENT_ATTR_H

#include "util/event/evlist.h"
#include "util/event/features.h"
#include "util/scope/target.h"

struct attr_opts {
	const struct kernel_features *kernel;
	enum target_kind target;
	/* As for stat: sample only the events that a program runs on or sends to. */
	bool counts_suffice;
};

/*
 * Gives every evsel in @evlist the attr that perf would give it, and sets up the tracker. Call this
 * once, after the last evsel is added, because what one evsel needs, such as a clock, can apply to
 * all.
 */
int evlist__configure(struct evlist *evlist, const struct attr_opts *opts, struct error *err);
/*
 * Returns the attr that describes the samples of @evsel as the sink receives them. It differs from
 * evsel->attr where the drain rebuilds the samples.
 */
struct perf_event_attr evsel__recorded_attr(const struct evsel *evsel);

/*
 * Returns whether callchains were asked for. The attr may have PERF_SAMPLE_CALLCHAIN without that,
 * only to find the probed address.
 */
static inline bool evsel__records_callchain(const struct evsel *evsel)
{
	return evsel->sampling.call_graph != CALL_GRAPH_NONE;
}

#endif
