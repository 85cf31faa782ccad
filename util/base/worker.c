// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/worker.h"

#include <unistd.h>

static void *work(void *arg)
{
	struct worker *worker = arg;

	for (;;) {
		TEMP_FAILURE_RETRY(sem_wait(&worker->go));
		if (!worker->job)
			return NULL;
		worker->ret = worker->job(worker->arg, &worker->err);
		sem_post(&worker->done);
	}
}

void worker__start(struct worker *worker, worker_job job, void *arg)
{
	if (!worker->started) {
		sem_init(&worker->go, false, 0);
		sem_init(&worker->done, false, 0);
		worker->started = !pthread_create(&worker->thread, NULL, work, worker);
	}
	worker->job = job;
	worker->arg = arg;
	worker->busy = worker->started;
	if (worker->started)
		sem_post(&worker->go);
	else
		worker->ret = job(arg, &worker->err);
}

int worker__wait(struct worker *worker, struct error *err)
{
	int ret;

	if (worker->busy)
		TEMP_FAILURE_RETRY(sem_wait(&worker->done));
	ret = worker->ret;
	worker->busy = false;
	worker->ret = 0;
	if (ret < 0)
		*err = worker->err;
	return ret;
}

void worker__exit(struct worker *worker)
{
	struct error unused;

	if (!worker->started)
		return;
	worker__wait(worker, &unused);
	worker->job = NULL;
	sem_post(&worker->go);
	pthread_join(worker->thread, NULL);
	worker->started = false;
}
