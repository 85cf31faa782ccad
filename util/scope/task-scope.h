/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The scope tells BPF code which tasks belong to the target. Each run has one pair of maps for
 * this, which all its objects share. The programs in task-scope.bpf.c, the hooks, keep the maps up
 * to date. The code that reads them is in perf-bpf.h.
 */
#ifndef UTIL_SCOPE_TASK_SCOPE_H
#define UTIL_SCOPE_TASK_SCOPE_H

#include "util/scope/target.h"

/* The default value of PERF_BPF_TASKS_MAX. */
#define SCOPE_TASKS_MAX 32768

struct bpf_object;

/* A zeroed struct task_scope is valid. It stays zeroed if no program needs the scope. */
struct task_scope {
	u32 capacity; /* max_entries of the task map; may be set before task_scope__create() */
	bool created;
	bool asked;	 /* a program looks up tasks, and needs more than the PID namespace */
	bool needs_tids; /* a gate looks up a task other than the current one */
	int config_fd, tasks_fd;
	u64 pid_namespace; /* inode of the PID namespace of our tids; 0 for the initial one */
	struct bpf_object *hooks, *struct_hooks;
	VEC(int) links;
};

/* Returns the capacity that @object asks for, or 0 if it has no PERF_BPF_DECLARE_TARGET(). */
u32 task_scope__wanted_by(const struct bpf_object *object);
/* Creates the maps, unless they already exist. */
int task_scope__create(struct task_scope *scope, struct error *err);
/* Makes @object use the scope's maps in place of its own. Call it before @object is loaded. */
int task_scope__share(const struct task_scope *scope, struct bpf_object *object, struct error *err);
/* Fails if @object was built with a perf_bpf_is_target() that is too old to support @target. */
int task_scope__check_object(const struct bpf_object *object, const struct target *target,
			     struct error *err);

/*
 * Fills the maps and attaches the hooks. With @inherit, new threads and children join the target.
 * This function and those below do nothing if the maps have not been created.
 */
int task_scope__start(struct task_scope *scope, const struct target *target, bool inherit,
		      struct error *err);
/* Adds @tid, which is one of @target->tids, to the task map. */
int task_scope__add_thread(const struct task_scope *scope, const struct target *target, pid_t tid,
			   struct error *err);
/* Warns if the task map has overflowed. */
void task_scope__warn(const struct task_scope *scope);
void task_scope__exit(struct task_scope *scope);

#endif
