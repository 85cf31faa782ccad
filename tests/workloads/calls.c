// SPDX-License-Identifier: GPL-2.0-only
/*
 * Calls hit(0) to hit(N - 1), through outer() and inner(). Each call passes its number on to the
 * system call sched_get_priority_max, and as the offset of an lseek.
 *
 *	calls [OPTIONS] N
 *
 *	-t N	do so in N threads besides the first
 *	-c N	first fork N children, one after another, that exit at once
 *	-k N	then fork N children that each do the same
 *	-f FILE	seek in FILE instead of /dev/null
 *	-w FILE	create FILE once the threads exist, and start when it is removed
 *	-s FILE	create FILE after the calls, and stay until it is removed
 *	-n N	sleep N milliseconds in each call
 *	-l	let the first thread exit before the others start
 *	-x N	exit with the status N
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gate.h"

#define THREADS_MAX 2000

long hit(long number);
long never_called(long number);

volatile long watched;

static pthread_barrier_t start;
static pthread_t threads[THREADS_MAX];
static long calls, nr_threads, kids, nap;
static const char *wait_gate, *stay_gate;
static int seek_fd, status;

__attribute__((noinline)) long hit(long number)
{
	watched = number;
	syscall(SYS_sched_get_priority_max, number);
	lseek(seek_fd, number, SEEK_SET);
	if (nap)
		usleep(nap * 1000);
	return number;
}

__attribute__((noinline)) long never_called(long number)
{
	return number + watched;
}

static __attribute__((noinline)) long inner(long number)
{
	return hit(number) + 1;
}

static __attribute__((noinline)) void outer(void)
{
	for (long i = 0; i < calls; i++)
		inner(i);
}

static void *run_thread(void *unused)
{
	pthread_barrier_wait(&start);
	outer();
	return unused;
}

static void fork_children(long count, bool calling)
{
	while (count--) {
		pid_t pid = fork();

		if (pid == 0 && calling)
			outer();
		if (pid == 0)
			_exit(0);
		if (pid < 0 || waitpid(pid, NULL, 0) < 0)
			exit(2);
	}
}

static void *lead(void *unused)
{
	pass_gate(wait_gate);
	run_thread(unused);
	for (long i = 0; i < nr_threads; i++)
		pthread_join(threads[i], NULL);
	fork_children(kids, true);
	pass_gate(stay_gate);
	exit(status);
}

int main(int argc, char **argv)
{
	const char *file = "/dev/null";
	bool leave = false;
	pthread_attr_t small;
	pthread_t leader;
	long children = 0;

	for (int opt; (opt = getopt(argc, argv, "t:c:k:n:f:w:s:lx:")) != -1;) {
		long number = optarg ? atol(optarg) : 0;

		nr_threads = opt == 't' ? number : nr_threads;
		children = opt == 'c' ? number : children;
		kids = opt == 'k' ? number : kids;
		nap = opt == 'n' ? number : nap;
		file = opt == 'f' ? optarg : file;
		wait_gate = opt == 'w' ? optarg : wait_gate;
		stay_gate = opt == 's' ? optarg : stay_gate;
		leave |= opt == 'l';
		status = opt == 'x' ? (int)number : status;
	}
	seek_fd = file ? open(file, O_RDONLY) : -1;
	if (optind != argc - 1 || seek_fd < 0 || nr_threads > THREADS_MAX)
		return 2;
	calls = atol(argv[optind]);

	fork_children(children, false);
	pthread_barrier_init(&start, NULL, nr_threads + 1);
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 1 << 17);
	for (long i = 0; i < nr_threads; i++) {
		if (pthread_create(&threads[i], &small, run_thread, NULL))
			return 2;
	}
	if (!leave)
		lead(NULL);
	pthread_create(&leader, NULL, lead, NULL);
	pthread_exit(NULL);
}
