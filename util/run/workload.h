/* SPDX-License-Identifier: GPL-2.0-only */
/* The command to record. It is forked first of all, so that it inherits nothing of ours. */
#ifndef UTIL_RUN_WORKLOAD_H
#define UTIL_RUN_WORKLOAD_H

#include <signal.h>

#include "util/base/error.h"

/* The shell's statuses for a command that cannot be run, and that is not found. */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND	127

struct workload {
	pid_t pid;   /* 0 if there is none, or none any more */
	int channel; /* tells it to exec, and brings back why it could not */
	int status;  /* as a shell would give it, once it has ended */
	const char *name;
};

/* The signal state that this program was started with. */
struct inherited_signals {
	sigset_t mask;
	struct sigaction child;
};

/* Forks it, and has it wait. @spare_stdout sends its output to stderr. */
int workload__prepare(struct workload *workload, char **argv, bool spare_stdout,
		      const struct inherited_signals *signals, struct error *err);
/* Lets it exec. On failure its status is set. */
int workload__start(struct workload *workload, struct error *err);
/* Ends one that was never started. */
void workload__cancel(struct workload *workload);
/* Whether it has ended. */
bool workload__reap(struct workload *workload);

#endif
