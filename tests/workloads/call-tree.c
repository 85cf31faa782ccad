// SPDX-License-Identifier: GPL-2.0-only
/*
 * call-tree CALLS [SHAPES [RATE]]: calls getpriority() that often in each of a process, its thread
 * and its child, through 4 to 11 of 64 functions. There are at most SHAPES different stacks, 50 by
 * default. With a RATE, the three together make that many calls a second.
 */
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

typedef void (*step_fn)(int depth, uint64_t route);

static long calls, shapes = 50, rate;
static void take_step(int depth, uint64_t route);

static __attribute__((noinline)) long reach_kernel(uint64_t route)
{
	return getpriority(route % 3, route % 1000) + 1;
}

#define EIGHT(each, n) \
	each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define ALL(each)      \
	EIGHT(each, 0) \
	EIGHT(each, 1) \
	EIGHT(each, 2) EIGHT(each, 3) EIGHT(each, 4) EIGHT(each, 5) EIGHT(each, 6) EIGHT(each, 7)
#define DEFINE(n)                                                                \
	static __attribute__((noinline)) void step##n(int depth, uint64_t route) \
	{                                                                        \
		take_step(depth, route);                                         \
	}
#define NAME(n) step##n,

ALL(DEFINE)

static const step_fn steps[] = { ALL(NAME) };

static inline __attribute__((always_inline)) void take_step(int depth, uint64_t route)
{
	if (depth)
		steps[route >> 58](depth - 1, route * 6364136223846793005ULL + 1);
	else
		reach_kernel(route);
}

/* Sleeps, about once a millisecond, until the call @number is due. */
static void keep_pace(const struct timespec *start, long number)
{
	long nanoseconds = start->tv_nsec + number * 3000000000 / rate;
	const struct timespec due = { start->tv_sec + nanoseconds / 1000000000,
				      nanoseconds % 1000000000 };

	if (number % (rate / 3000 + 1) == 0)
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
}

static void *run(void *name)
{
	unsigned short seed[3] = { 1, 2, 3 };
	struct timespec start;

	clock_gettime(CLOCK_MONOTONIC, &start);
	if (name)
		prctl(PR_SET_NAME, name);
	for (long i = 0; i < calls; i++) {
		uint64_t route = (nrand48(seed) % shapes + 1) * 0x9e3779b97f4a7c15ULL;

		if (rate)
			keep_pace(&start, i);
		take_step(4 + (route >> 20) % 8, route);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t thread;
	pid_t child;

	if (argc < 2)
		return 2;
	calls = atol(argv[1]);
	if (argc > 2)
		shapes = atol(argv[2]);
	if (argc > 3)
		rate = atol(argv[3]);
	child = fork();
	if (!child) {
		run("child");
		return 0;
	}
	if (child < 0 || pthread_create(&thread, NULL, run, "thread"))
		return 1;
	run(NULL);
	return pthread_join(thread, NULL) || waitpid(child, NULL, 0) != child;
}
