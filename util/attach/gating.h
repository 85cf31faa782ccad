/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Decides what is linked around each program of an object: its gate, and wrappers for the helpers
 * that send. Those keep other tasks out of perf event arrays, count what ring buffers refuse,
 * and stamp their records with the task, the CPU and the time.
 *
 * Both take a frame of the stack, and some kernels allow no tail call below one. A program that the
 * kernel refuses with them is tried with less, and the run says what that costs.
 */
#ifndef UTIL_ATTACH_GATING_H
#define UTIL_ATTACH_GATING_H

#include "util/attach/source.h"
#include "util/scope/task-scope.h"

struct gating_opts {
	struct task_scope *scope; /* whose maps are made when the first program needs them */
	const struct target *target;
	const struct sampling *sampling; /* of the options */
	bool counts_suffice;
};

/* What the programs of one object share. */
struct gating {
	struct gating_opts opts;
	struct sampling sampling; /* with the object's terms */
	int strings_fd;		  /* the gates' strings_scratch, or -1 */
	int scratch_fd, map_counts_fd;
	u32 stamp_magic;
	struct linked_program linked; /* the one that libbpf is loading */
};

void gating__init(struct gating *gating, const struct gating_opts *opts,
		  const struct event_spec *spec);
/* Once @source has its events: says what its gates are to do. */
void gating__plan(const struct gating *gating, struct source *source);
/* The same for one event that sends samples. */
void gating__plan_samples(const struct gating *gating, const struct event_spec *spec,
			  struct source_event *event);
/* In libbpf's hook: gives the program its additions, and loads the gates that libbpf will not. */
int gating__link(struct gating *gating, struct source *source, struct bpf_prog_load_opts *opts,
		 struct error *err);
/* The kernel has refused the program for the reason in @why. Returns false if it had no additions.
 */
bool gating__fall_back(struct source *source, const struct error *why);
/* After the load. */
int gating__finish(struct gating *gating, const struct source *source, struct error *err);
void gating__exit(struct gating *gating);

#endif
