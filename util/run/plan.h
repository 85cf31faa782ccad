/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A plan holds everything that is decided before a run starts: the target, the loaded objects with
 * their sources, and the evsels with their final attrs. Building a plan opens none of its perf
 * events and runs none of its programs.
 */
#ifndef UTIL_RUN_PLAN_H
#define UTIL_RUN_PLAN_H

#include "util/event/event-arrays.h"
#include "util/event/features.h"
#include "util/loader/bpf-loader.h"
#include "util/run/record-opts.h"
#include "util/sink/annexes.h"

struct plan {
	const struct record_opts *opts;
	struct kernel_features kernel;
	struct target target;
	struct task_scope scope;
	struct probe_set probes;
	VEC(struct probed_object) objects; /* ends with the first object that failed, if any */
	struct off_cpu off_cpu;
	struct evlist evlist;
	event_arrays_t arrays;
	struct run_objects kept; /* the objects to store in the recording */
	struct tables tables;	 /* empty unless maps are to be printed */
};

/*
 * Builds @plan from @opts. @workload is the pid of the forked workload, or 0. Call plan__exit()
 * even if this fails.
 */
int plan__build(struct plan *plan, const struct record_opts *opts, pid_t workload,
		struct error *err);
/* Frees @plan and removes its probes. Close every perf event on those probes first. */
void plan__exit(struct plan *plan);

#endif
