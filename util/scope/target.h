/* SPDX-License-Identifier: GPL-2.0-only */
/* Whose events are recorded, and on which CPUs. */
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
	TARGET_WORKLOAD, /* from its exec */
	TARGET_TASKS,	 /* that are running already */
	TARGET_CPUS,	 /* whatever runs there, or that of a cgroup */
};

struct target {
	enum target_kind kind;
	struct perf_cpu_map *cpus;
	bool chosen_cpus;
	cpu_histories_t cpu_histories; /* at the start */
	pids_t tids;		       /* to open events on; ANY_TASK alone for TARGET_CPUS */
	pids_t pids;		       /* the processes all of whose threads are meant */
	bool follows_children;	       /* of those, which join them when they are seen */
	size_t nr_old_children;
	pids_t left_out;    /* children that were there from the start, and this command's own */
	const char *cgroup; /* its name, or NULL */
	int cgroup_fd;
};

/* Whether every task on the machine is the target's. */
static inline bool target__is_machine(const struct target *target)
{
	return target->kind == TARGET_CPUS && !target->chosen_cpus && !target->cgroup;
}

/* Adds a list such as "12,34". */
int target_opts__add_ids(pids_t *ids, const char *list, struct error *err);

/* @workload is its pid, or 0. Call target__exit() whatever the result. */
int target__init(struct target *target, const struct target_opts *opts, pid_t workload,
		 struct error *err);
/*
 * Adds to the end of target->tids the threads that its processes have started since, and those of
 * the new children of its threads from the index @first_tid on.
 */
int target__add_new_tasks(struct target *target, size_t first_tid, struct error *err);
/* Says so if -p leaves out children that exist already. */
void target__tell_of_children(const struct target *target);
/* Adds the processes that it has threads in now. Returns 0 or a negative errno. */
int target__processes(const struct target *target, pids_t *pids);
/* Warns of each CPU that was not recorded throughout since it was offline at some time. */
void target__warn_of_hotplug(const struct target *target, bool has_outputs);
void target__exit(struct target *target);

#endif
