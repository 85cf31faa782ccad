/* SPDX-License-Identifier: GPL-2.0-only */
/* The target of a run: which tasks are recorded, and on which CPUs. */
#ifndef UTIL_SCOPE_TARGET_H
#define UTIL_SCOPE_TARGET_H

#include "util/sys/cpus.h"
#include "util/sys/procfs.h"

#define ANY_TASK (-1)

struct target_opts {
	pids_t pids;	      /* -p */
	pids_t tids;	      /* -t */
	const char *cpu_list; /* -C */
	bool all_cpus;	      /* -a */
	bool tree;	      /* --tree */
	const char *user;     /* -u */
	const char *cgroup;   /* -G */
	bool no_inherit;
};

enum target_kind {
	TARGET_WORKLOAD, /* the command that we start, from its exec onwards */
	TARGET_TASKS,	 /* tasks that are already running */
	TARGET_CPUS,	 /* every task on the CPUs, or those of a cgroup */
};

struct target {
	enum target_kind kind;
	struct perf_cpu_map *cpus;
	bool chosen_cpus;
	cpu_histories_t cpu_histories; /* as read at the start of the run */
	/* threads to open events on; just ANY_TASK for TARGET_CPUS */
	pids_t tids;
	pids_t pids;	       /* processes whose threads all belong to the target */
	bool follows_children; /* new children are added to @pids when they are found */
	size_t nr_old_children;
	pids_t left_out;    /* children that existed at the start, and our own processes */
	const char *cgroup; /* the name given to -G, or NULL */
	int cgroup_fd;
};

/* Returns true if every task on the machine belongs to @target. */
static inline bool target__is_machine(const struct target *target)
{
	return target->kind == TARGET_CPUS && !target->chosen_cpus && !target->cgroup;
}

/* Parses a @list of task IDs such as "12,34", and adds them to @ids. */
int target_opts__add_ids(pids_t *ids, const char *list, struct error *err);

/*
 * Builds @target from @opts. @workload is the pid of the forked workload, or 0. Call target__exit()
 * even if this fails.
 */
int target__init(struct target *target, const struct target_opts *opts, pid_t workload,
		 struct error *err);
/*
 * Rescans /proc, and appends to @target->tids the new threads of the target's processes. If the
 * target follows children, it also adds the new children of the threads from index @first_tid
 * onwards, with their threads.
 */
int target__add_new_tasks(struct target *target, size_t first_tid, struct error *err);
/* Prints a notice if -p leaves out child processes that already exist. */
void target__tell_of_children(const struct target *target);
/* Adds to @pids the processes that now have a thread in @target. Returns 0 or a negative errno. */
int target__processes(const struct target *target, pids_t *pids);
/*
 * Warns about each CPU whose recording is incomplete because it went offline or came online.
 * @has_outputs says whether programs send records through per-CPU events.
 */
void target__warn_of_hotplug(const struct target *target, bool has_outputs);
void target__exit(struct target *target);

#endif
