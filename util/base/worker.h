/* SPDX-License-Identifier: GPL-2.0-only */
/* A thread that does one job at a time, while its owner gets on with something else. */
#ifndef UTIL_BASE_WORKER_H
#define UTIL_BASE_WORKER_H

#include <pthread.h>
#include <semaphore.h>

#include "util/base/error.h"

typedef int (*worker_job)(void *arg, struct error *err);

/* All zeroes is an idle one. Its thread starts with its first job. */
struct worker {
	bool started;
	bool busy;
	pthread_t thread;
	sem_t go;
	sem_t done;
	worker_job job;
	void *arg;
	int ret;
	struct error err;
};

/* @worker must be idle. If no thread can be had, the job is done before this returns. */
void worker__start(struct worker *worker, worker_job job, void *arg);
/* Makes it idle. Gives what the job gave, or 0 if there was none. */
int worker__wait(struct worker *worker, struct error *err);
/* Waits for the job too. */
void worker__exit(struct worker *worker);

#endif
