/* SPDX-License-Identifier: GPL-2.0-only */
/* A thread that does one job at a time, while its owner gets on with something else. */
#ifndef UTIL_BASE_JOB_THREAD_H
#define UTIL_BASE_JOB_THREAD_H

#include <pthread.h>
#include <semaphore.h>

#include "util/base/error.h"

typedef int (*job_fn)(void *arg, struct error *err);

/* All zeroes is an idle one. Its thread starts with its first job. */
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

/* @runner must be idle. If no thread can be had, the job is done before this returns. */
void job_thread__start(struct job_thread *runner, job_fn job, void *arg);
/* Makes it idle. Gives what the job gave, or 0 if there was none. */
int job_thread__wait(struct job_thread *runner, struct error *err);
/* Waits for the job too. */
void job_thread__exit(struct job_thread *runner);

#endif
