/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The contents of the two maps of PERF_BPF_DECLARE_TARGET(). Objects that were built with an older
 * perf-bpf.h read them, so no number here may change. Our own BPF programs include this too.
 */
#ifndef UTIL_SCOPE_TASK_KEYS_H
#define UTIL_SCOPE_TASK_KEYS_H

enum scope_mode {
	SCOPE_EVERYBODY,
	SCOPE_TASKS,
	SCOPE_CPUS,
	SCOPE_CGROUPS,
};

/* A key is the address of a task, a tid, or one of these with a number below it. */
#define SCOPE_KEY_CPU	  (1ULL << 32)
#define SCOPE_KEY_WAITING (2ULL << 32) /* the tid of a workload that has yet to exec */
#define SCOPE_KEY_GLOBAL_TID \
	(3ULL << 32) /* a tid in the first PID namespace, if gates need those */
#define SCOPE_KEY_CGROUP (1ULL << 62)

/* A key's value. */
enum scope_origin {
	SCOPE_DESCENDANT, /* a thread or a child that the target has started */
	SCOPE_ORIGINAL,
};

#endif
