/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * All that is decided about a run before it starts: the target, the loaded objects with their
 * sources, and the evsels with their final attrs. A plan has no perf event, and nothing of it runs.
 */
#ifndef UTIL_RUN_PLAN_H
#define UTIL_RUN_PLAN_H

#include "util/attach/bpf-loader.h"
#include "util/event/event-arrays.h"
#include "util/event/features.h"
#include "util/run/record-opts.h"
#include "util/sink/annexes.h"

struct plan {
	const struct record_opts *opts;
	struct kernel_features kernel;
	struct target target;
	struct task_scope scope;
	struct probe_set probes;
	VEC(struct probed_object) objects; /* up to the first that fails */
	struct off_cpu off_cpu;
	struct evlist evlist;
	event_arrays_t arrays;
	struct run_objects kept; /* those that a recording holds */
	struct tables tables;	 /* empty unless they are to be shown */
};

/* @workload is its pid, or 0. Call plan__exit() whatever the result. */
int plan__build(struct plan *plan, const struct record_opts *opts, pid_t workload,
		struct error *err);
/* Removes the probes. Every perf event on them must have been closed. */
void plan__exit(struct plan *plan);

#endif
