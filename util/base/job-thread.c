// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/job-thread.h"

#include <unistd.h>

static void *work(void *arg)
{
	struct job_thread *runner = arg;

	for (;;) {
		TEMP_FAILURE_RETRY(sem_wait(&runner->go));
		if (!runner->job)
			return NULL;
		runner->ret = runner->job(runner->arg, &runner->err);
		sem_post(&runner->done);
	}
}

void job_thread__start(struct job_thread *runner, job_fn job, void *arg)
{
	if (!runner->started) {
		sem_init(&runner->go, false, 0);
		sem_init(&runner->done, false, 0);
		runner->started = !pthread_create(&runner->thread, NULL, work, runner);
	}
	runner->job = job;
	runner->arg = arg;
	runner->busy = runner->started;
	if (runner->started)
		sem_post(&runner->go);
	else
		runner->ret = job(arg, &runner->err);
}

int job_thread__wait(struct job_thread *runner, struct error *err)
{
	int ret;

	if (runner->busy)
		TEMP_FAILURE_RETRY(sem_wait(&runner->done));
	ret = runner->ret;
	runner->busy = false;
	runner->ret = 0;
	if (ret < 0)
		*err = runner->err;
	return ret;
}

void job_thread__exit(struct job_thread *runner)
{
	struct error unused;

	if (!runner->started)
		return;
	job_thread__wait(runner, &unused);
	runner->job = NULL;
	sem_post(&runner->go);
	pthread_join(runner->thread, NULL);
	runner->started = false;
}
