/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Decides what is linked around each program of an object: a gate (see insn/gate.h), and wrappers
 * for the BPF helpers that send records. The wrappers keep other tasks' records out of perf event
 * arrays. They also count the records that BPF ring buffers refuse, and stamp ring buffer records
 * with the task, the CPU and the time.
 *
 * Gates and wrappers each use a BPF stack frame, and some kernels allow no tail call from a
 * subprogram. If the kernel rejects a program with these additions, it is retried with fewer, and
 * the run warns about what is lost.
 */
#ifndef UTIL_LOADER_GATING_H
#define UTIL_LOADER_GATING_H

#include "util/attach/source.h"
#include "util/scope/task-scope.h"

struct gating_opts {
	struct task_scope *scope; /* its maps are created when a program first needs them */
	const struct target *target;
	const struct sampling *sampling; /* from the command-line options */
	bool counts_suffice;
};

/* The state that the programs of one object share. */
struct gating {
	struct gating_opts opts;
	struct sampling sampling; /* opts.sampling with the object's terms applied */
	int strings_fd;		  /* the gates' strings_scratch map, or -1 */
	int scratch_fd, map_counts_fd;
	u32 stamp_magic;
	struct linked_program linked; /* the program that libbpf is loading */
};

void gating__init(struct gating *gating, const struct gating_opts *opts,
		  const struct event_spec *spec);
/* Chooses the actions of the gates of @source. Call it once @source has its events. */
void gating__plan(const struct gating *gating, struct source *source);
/* Chooses the gate's action and the sample rate for @event, which must have an output. */
void gating__plan_samples(const struct gating *gating, const struct event_spec *spec,
			  struct source_event *event);
/*
 * Links the gate and the wrappers into the program of @source. Call it from libbpf's load hook.
 * libbpf loads at most one gate for each program, so this loads any others itself.
 */
int gating__link(struct gating *gating, struct source *source, struct bpf_prog_load_opts *opts,
		 struct error *err);
/*
 * Reduces the additions of @source after the kernel rejected its program with the error @why.
 * Returns true if the load should be retried, and false if there is nothing left to remove.
 */
bool gating__fall_back(struct source *source, const struct error *why);
/* Completes @source after its object is loaded. Fails if --target-only lacks a gate. */
int gating__finish(struct gating *gating, const struct source *source, struct error *err);
void gating__exit(struct gating *gating);

#endif
