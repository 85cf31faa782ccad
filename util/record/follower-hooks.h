/* SPDX-License-Identifier: GPL-2.0-only */
/* The follower's programs. They are assembled here, so that building needs no clang. */
#ifndef UTIL_RECORD_FOLLOWER_HOOKS_H
#define UTIL_RECORD_FOLLOWER_HOOKS_H

#include "util/base/error.h"

/* These are perf-bpf.h's too, and objects that were built with them must go on working. */
#define KEY_CPU (1ULL << 32)

enum follow_mode {
	FOLLOW_EVERYBODY,
	FOLLOW_TASKS,
	FOLLOW_CPUS,
};

struct follow_config {
	u32 mode;
	u32 overflows;
	u64 ns_dev, ns_ino; /* the PID namespace of the tids; 0 for the first */
};

/* Marks the tid of a workload that has yet to exec. */
#define KEY_WAITING (2ULL << 32)

enum follower_hook {
	HOOK_EXIT,
	HOOK_EXEC,
	HOOK_FORK,
};

/* Returns the fd of a link, which holds the program. */
int follower_hook__attach(enum follower_hook kind, const struct follow_config *config,
			  int config_fd, int tasks_fd, struct error *err);

#endif
