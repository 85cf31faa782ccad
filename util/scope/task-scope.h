/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Says, inside the kernel, which tasks are the target's. A run has one pair of maps for that,
 * which every object shares. task-scope.bpf.c keeps them true, and perf-bpf.h has the code that
 * reads them.
 */
#ifndef UTIL_SCOPE_TASK_SCOPE_H
#define UTIL_SCOPE_TASK_SCOPE_H

#include "util/scope/target.h"

/* What PERF_BPF_TASKS_MAX is by default. */
#define SCOPE_TASKS_MAX 32768

struct bpf_object;

/* All zeroes is the scope of a run whose programs never ask. */
struct task_scope {
	u32 capacity; /* of the map of tasks. The owner may set it before the maps are made. */
	bool created;
	bool asked;	 /* a program asks for the target, and not only for the PID namespace */
	bool needs_tids; /* a gate asks about a task that is not the current one */
	int config_fd, tasks_fd;
	u64 pid_namespace; /* the inode of the one that tids are from, or 0 for the first */
	struct bpf_object *hooks, *struct_hooks;
	VEC(int) links;
};

/* How many tasks @object wants room for, or 0 if it has no PERF_BPF_DECLARE_TARGET(). */
u32 task_scope__wanted_by(const struct bpf_object *object);
/* Makes the maps, unless they exist. */
int task_scope__create(struct task_scope *scope, struct error *err);
/* Has @object, which is not loaded yet, use those maps in place of its own. */
int task_scope__share(const struct task_scope *scope, struct bpf_object *object, struct error *err);
/* Fails if the perf_bpf_is_target() of @object is too old to know a target of that kind. */
int task_scope__check_object(const struct bpf_object *object, const struct target *target,
			     struct error *err);

/* The rest does nothing while there are no maps. With @inherit, new threads and children join. */
int task_scope__start(struct task_scope *scope, const struct target *target, bool inherit,
		      struct error *err);
/* Enters one of target->tids. */
int task_scope__add_thread(const struct task_scope *scope, const struct target *target, pid_t tid,
			   struct error *err);
/* Warns if there were more tasks than the map holds. */
void task_scope__warn(const struct task_scope *scope);
void task_scope__exit(struct task_scope *scope);

#endif
