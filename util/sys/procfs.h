/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads running tasks from /proc. A task may exit at any time, and then the result is -ENOENT. */
#ifndef UTIL_SYS_PROCFS_H
#define UTIL_SYS_PROCFS_H

#include "util/base/vec.h"

typedef VEC(int) numbers_t;
typedef numbers_t pids_t;

struct proc_task {
	pid_t pid; /* the thread group ID */
	pid_t ppid;
	uid_t uid; /* the effective UID */
	char comm[16];
};

struct proc_map {
	u64 start, end, offset, inode;
	u32 major, minor;
	u32 prot; /* PROT_* */
	bool shared;
	const char *path; /* "" for an anonymous mapping; valid only during the callback */
};

typedef int (*proc_map_fn)(const struct proc_map *map, void *arg);

bool pids__contain(const pids_t *pids, pid_t pid);

/* These functions append to the list, and return 0 or a negative errno. */
int pids__add_once(pids_t *pids, pid_t pid);
int procfs__processes(pids_t *pids);
int procfs__threads(pid_t pid, pids_t *tids);
int procfs__children(pid_t tid, pids_t *pids);
/* Lists this process's fds. One of them was used for the listing, and is already closed. */
int procfs__own_fds(numbers_t *fds);

int procfs__task(pid_t tid, struct proc_task *task);
/*
 * Calls @fn for each memory mapping of @tid. If @fn returns a negative value, stops and returns
 * that value. Otherwise returns the number of mappings.
 */
int procfs__for_each_map(pid_t tid, proc_map_fn fn, void *arg);

/* Returns how far @clock in our time namespace is ahead of the kernel's, in nanoseconds. */
s64 procfs__clock_offset(clockid_t clock);
/* Returns true if /proc shows the PID namespace of this process. */
bool procfs__is_ours(void);
/* Returns true if @tid is positive and no such task exists. A zombie still exists. */
bool procfs__has_gone(pid_t tid);

/*
 * Filters the result @ret of a function above: returns 0 if it only means that the task has exited.
 */
static inline int procfs__unless_gone(int ret)
{
	return ret == -ENOENT || ret == -ESRCH ? 0 : ret;
}

#endif
