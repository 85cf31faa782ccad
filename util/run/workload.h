/* SPDX-License-Identifier: GPL-2.0-only */
/* The workload is the command to record. It is forked first, so it inherits none of our state. */
#ifndef UTIL_RUN_WORKLOAD_H
#define UTIL_RUN_WORKLOAD_H

#include <signal.h>

#include "util/base/error.h"

/*
 * The shell's exit statuses for a command that cannot be executed, and for one that is not found.
 */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND	127

struct workload {
	pid_t pid;   /* 0 if there is no workload, or it has been reaped */
	int channel; /* socket that triggers the exec, and returns its errno */
	int status;  /* the exit status as a shell reports it, once reaped */
	const char *name;
};

/* The signal state that this program was started with. */
struct inherited_signals {
	sigset_t mask;
	struct sigaction child;
};

/*
 * Forks a child that waits for workload__start() and then executes @argv, with @signals restored.
 * If @spare_stdout is set, the child's stdout is redirected to stderr.
 */
int workload__prepare(struct workload *workload, char **argv, bool spare_stdout,
		      const struct inherited_signals *signals, struct error *err);
/* Tells the child to exec. If the exec fails, sets @workload->status to 126 or 127. */
int workload__start(struct workload *workload, struct error *err);
/* Kills and reaps a workload that was never started. */
void workload__cancel(struct workload *workload);
/* Reaps the workload if it has exited, without blocking. Returns true if it is gone. */
bool workload__reap(struct workload *workload);

#endif
