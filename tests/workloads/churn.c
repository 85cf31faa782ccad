// SPDX-License-Identifier: GPL-2.0-only
/*
 * Four relays of threads, each of which starts the next and exits, among 200 that only wait.
 * Once the gate is passed each relay calls hit(0) to hit(699), one call a thread.
 *
 *	churn GATE MICROSECONDS		how long a thread waits before it starts the next
 */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "gate.h"

#define RELAYS 4
#define IDLE   200
#define CALLS  700

long hit(long number);

static atomic_bool counting;
static pthread_attr_t detached;
static sem_t finished;
static int lifetime;

__attribute__((noinline)) long hit(long number)
{
	asm volatile("" : "+r"(number));
	return number;
}

static void *relay(void *arg)
{
	long *done = arg;
	pthread_t next;

	if (lifetime)
		usleep(lifetime);
	if (counting)
		*done = hit(*done) + 1;
	if (*done == CALLS)
		sem_post(&finished);
	else if (pthread_create(&next, &detached, relay, done))
		exit(2);
	return NULL;
}

static void *idle(void *unused)
{
	pause();
	return unused;
}

int main(int argc, char **argv)
{
	static long done[RELAYS];
	pthread_t thread;

	if (argc != 3)
		return 2;
	lifetime = atoi(argv[2]);
	pthread_attr_init(&detached);
	pthread_attr_setdetachstate(&detached, PTHREAD_CREATE_DETACHED);
	pthread_attr_setstacksize(&detached, 1 << 17);
	sem_init(&finished, 0, 0);
	for (int i = 0; i < IDLE + RELAYS; i++) {
		if (pthread_create(&thread, &detached, i < IDLE ? idle : relay, &done[i % RELAYS]))
			return 2;
	}
	pass_gate(argv[1]);
	counting = 1;
	for (int i = 0; i < RELAYS; i++)
		sem_wait(&finished);
	return 0;
}
