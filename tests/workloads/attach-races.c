// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeps starting tasks until the file perf.data exists, and so while a recorder attaches.
 *
 *	attach-races children	each child then calls hit() once
 *	attach-races exec	hit() is called once, and 100 times after a thread has done an exec
 */
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define TASKS_MAX 1500

long hit(long number);

static char *self;
static int go[2];

__attribute__((noinline)) long hit(long number)
{
	__asm__ volatile("" : "+r"(number));
	return number;
}

static void wait_for_go(void)
{
	char byte;

	if (read(go[0], &byte, 1) < 0)
		_exit(1);
}

/* Samples of one CPU follow each other in one ring. */
static void move_to_first_cpu(void)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(0, &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
}

static void *thread(void *execs)
{
	wait_for_go();
	if (execs) {
		move_to_first_cpu();
		execl(self, self, "after", NULL);
	}
	pause();
	return NULL;
}

int main(int argc, char **argv)
{
	const int children = argc > 1 && strcmp(argv[1], "children") == 0;
	pthread_t unused;

	self = argv[0];
	if (argc > 1 && strcmp(argv[1], "after") == 0) {
		for (int i = 0; i < 100; i++)
			hit(i);
		return 0;
	}
	if (pipe(go))
		return 1;
	for (int i = 0; i < 2 || access("perf.data", F_OK); i++, usleep(300)) {
		if (i >= TASKS_MAX)
			continue;
		if (!children) {
			pthread_create(&unused, NULL, thread, i ? NULL : self);
		} else if (!fork()) {
			close(go[1]);
			wait_for_go();
			_exit(hit(0));
		}
	}
	if (!children) {
		move_to_first_cpu();
		hit(0);
	}
	close(go[1]);
	while (children && wait(NULL) > 0)
		;
	return children ? 0 : pause();
}
