/* SPDX-License-Identifier: GPL-2.0-only */
/* Running tasks, as /proc shows them. Any may be gone by the time it is read: that is -ENOENT. */
#ifndef UTIL_SYS_PROCFS_H
#define UTIL_SYS_PROCFS_H

#include "util/base/vec.h"

typedef VEC(int) numbers_t;
typedef numbers_t pids_t;

struct proc_task {
	pid_t pid; /* of its process */
	pid_t ppid;
	uid_t uid; /* the effective one */
	char comm[16];
};

struct proc_map {
	u64 start, end, offset, inode;
	u32 major, minor;
	u32 prot; /* PROT_* */
	bool shared;
	const char *path; /* "" if it is anonymous; lasts until the callback returns */
};

typedef int (*proc_map_fn)(const struct proc_map *map, void *arg);

bool pids__contain(const pids_t *pids, pid_t pid);

/* Each adds to the list, and returns 0 or a negative errno. */
int pids__add_once(pids_t *pids, pid_t pid);
int procfs__processes(pids_t *pids);
int procfs__threads(pid_t pid, pids_t *tids);
int procfs__children(pid_t tid, pids_t *pids);
/* One of these was the listing's own, and is closed. */
int procfs__own_fds(numbers_t *fds);

int procfs__task(pid_t tid, struct proc_task *task);
/* Stops at, and returns, a negative result of @fn. Otherwise returns the number of maps. */
int procfs__for_each_map(pid_t tid, proc_map_fn fn, void *arg);

/* How far this process's time namespace is ahead of the kernel on @clock, in nanoseconds. */
s64 procfs__clock_offset(clockid_t clock);
/* Whether the numbers in /proc are those of this process's PID namespace. */
bool procfs__is_ours(void);
/* Whether @tid is a number that a task can have, and none has. A zombie has not gone. */
bool procfs__has_gone(pid_t tid);

/* Takes the result of one of those, to which a task that has gone is no error. */
static inline int procfs__unless_gone(int ret)
{
	return ret == -ENOENT || ret == -ESRCH ? 0 : ret;
}

#endif
