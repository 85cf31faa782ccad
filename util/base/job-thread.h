/* SPDX-License-Identifier: GPL-2.0-only */
/* A background thread that runs one job at a time. */
#ifndef UTIL_BASE_JOB_THREAD_H
#define UTIL_BASE_JOB_THREAD_H

#include <pthread.h>
#include <semaphore.h>

#include "util/base/error.h"

typedef int (*job_fn)(void *arg, struct error *err);

/* A zeroed job_thread is idle. The thread is created for the first job. */
struct job_thread {
	bool started;
	bool busy;
	pthread_t thread;
	sem_t go;
	sem_t done;
	job_fn job;
	void *arg;
	int ret;
	struct error err;
};

/* Starts @job on @runner, which must be idle. If no thread can be created, runs @job directly. */
void job_thread__start(struct job_thread *runner, job_fn job, void *arg);
/* Waits until @runner is idle. Returns the job's result, or 0 if there was no job. */
int job_thread__wait(struct job_thread *runner, struct error *err);
/* Waits for any running job, then ends the thread. */
void job_thread__exit(struct job_thread *runner);

#endif
