/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The event offcpu-time: a sample for each time that a thread of the target was blocked for long.
 *
 *	RUNNING ─ sched_switch ─▶ BLOCKED ─ sched_wakeup ─▶ RUNNABLE ─ sched_switch ─▶ RUNNING
 *	   └───── sched_switch, when it is preempted or yields ─────▲
 *
 * A thread's memory can be read only as it leaves the CPU, and the length of its block is known
 * only when it is woken, by another task. So its stacks wait in a map, and only those of a long
 * block go on to a BPF ring buffer. A sample has the time of the wakeup, since readers need samples
 * in about the order of their times, and the block's length as its period.
 *
 * The samples have no raw data: perf 6.16 and later would take that for the layout of their own.
 */
#ifndef UTIL_OFFCPU_OFF_CPU_H
#define UTIL_OFFCPU_OFF_CPU_H

#include "util/base/hash-map.h"
#include "util/event/evlist.h"
#include "util/scope/task-scope.h"

#define OFF_CPU_EVENT	      "offcpu-time"
#define OFF_CPU_DEFAULT_LEAST 100000

struct off_cpu_opts {
	bool wanted;
	u64 least; /* the shortest block to sample, in ns */
};

struct off_cpu_plan {
	const struct off_cpu_opts *opts;
	const struct sampling *sampling;
	const struct target *target;
	struct task_scope *scope;
	u64 ring_size; /* bytes for each CPU, or 0 for the default */
	bool counts_suffice;
};

/* In a run without --off-cpu, this struct is zeroed and the functions below do nothing. */
struct off_cpu {
	struct bpf_object *object;
	map_list_t maps;
	struct evsel *evsel;
	u32 block_size; /* the size of a struct block with the largest stacks */
	int links[2];
	struct hash_map found_stacks; /* see found-stacks.h */
	u64 start;
	VEC(u64) unended; /* keys of the threads that off_cpu__end_blocks() has yet to handle */
};

/*
 * Loads the BPF programs, and adds the evsel to @evlist. Call off_cpu__exit() even if this fails.
 */
int off_cpu__load(struct off_cpu *off_cpu, const struct off_cpu_plan *plan, struct evlist *evlist,
		  struct error *err);
/* Returns the fd of the BPF program whose frames are on top of each kernel stack, or -1. */
int off_cpu__prog_fd(const struct off_cpu *off_cpu);

/*
 * Attaches the programs, and finds the threads that are already blocked. Call it once the scope
 * knows the target.
 */
int off_cpu__attach(struct off_cpu *off_cpu, const struct target *target, struct error *err);
/* Only the time between these two calls is measured. A block that extends beyond it is clipped. */
int off_cpu__start(struct off_cpu *off_cpu, struct error *err);
void off_cpu__stop(struct off_cpu *off_cpu);
/*
 * Sends the blocks that were still in progress at off_cpu__stop(), but only as many as are sure to
 * fit. Call it repeatedly, each time with the ring buffer empty. Returns false if none were left.
 */
bool off_cpu__end_blocks(struct off_cpu *off_cpu);
/* Adds the programs' loss counts to the evsel's ledger. */
void off_cpu__settle(const struct off_cpu *off_cpu);
/* Prints the summary line that says how long the target was off the CPU, and why. */
void off_cpu__print_totals(const struct off_cpu *off_cpu);
void off_cpu__warn(const struct off_cpu *off_cpu);
void off_cpu__exit(struct off_cpu *off_cpu);

#endif
