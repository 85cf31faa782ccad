/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The keys and values in the two maps of PERF_BPF_DECLARE_TARGET(). Objects built with an older
 * perf-bpf.h read these maps, so no number here may change. Our BPF programs include this file too.
 */
#ifndef UTIL_SCOPE_TASK_KEYS_H
#define UTIL_SCOPE_TASK_KEYS_H

enum scope_mode {
	SCOPE_EVERYBODY,
	SCOPE_TASKS,
	SCOPE_CPUS,
	SCOPE_CGROUPS,
};

/* A key is the address of a task_struct, a tid, or one of these prefixes ORed with a number. */
#define SCOPE_KEY_CPU	  (1ULL << 32)
#define SCOPE_KEY_WAITING (2ULL << 32) /* with the tid of a workload before its exec */
#define SCOPE_KEY_GLOBAL_TID \
	(3ULL << 32) /* with a tid in the initial PID namespace, if gates need it */
#define SCOPE_KEY_CGROUP (1ULL << 62)

/* The value that is stored with a key. */
enum scope_origin {
	SCOPE_DESCENDANT, /* a thread or child that the target started during the run */
	SCOPE_ORIGINAL,
};

#endif
