/* SPDX-License-Identifier: GPL-2.0-only */
/* The only writer of evsels' attrs. It asks nothing of the kernel. */
#ifndef UTIL_EVENT_ATTR_H
#define UTIL_EVENT_ATTR_H

#include "util/event/evlist.h"
#include "util/event/features.h"
#include "util/scope/target.h"

struct attr_opts {
	const struct kernel_features *kernel;
	enum target_kind target;
	bool counts_suffice; /* an event samples only if a program has to run on it or send to it */
};

/*
 * Gives every evsel the attr that perf would give it, and sets up the tracker. Call it once, after
 * the last evsel is added: what one evsel needs, such as a clock, can apply to all.
 */
int evlist__configure(struct evlist *evlist, const struct attr_opts *opts, struct error *err);
/* The attr that describes the samples of @evsel as the sink gets them. */
struct perf_event_attr evsel__recorded_attr(const struct evsel *evsel);

/* An event may be opened with a callchain only to find the probed place in it. */
static inline bool evsel__records_callchain(const struct evsel *evsel)
{
	return evsel->sampling.call_graph != CALL_GRAPH_NONE;
}

#endif
