// SPDX-License-Identifier: GPL-2.0-only
/*
 * measure FILE COMMAND...: adds a line to FILE with the seconds until COMMAND returned, and the CPU
 * seconds and the largest resident MiB of all its processes, those that outlive it too.
 */
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

static double seconds(struct timeval time)
{
	return time.tv_sec + time.tv_usec / 1e6;
}

int main(int argc, char **argv)
{
	FILE *out = argc > 2 ? fopen(argv[1], "ae") : NULL;
	double start = now(), elapsed;
	struct rusage usage;
	int status;
	pid_t child;

	prctl(PR_SET_CHILD_SUBREAPER, 1);
	child = out ? fork() : -1;
	if (child == 0) {
		execvp(argv[2], argv + 2);
		_exit(127);
	}
	if (child < 0 || waitpid(child, &status, 0) < 0)
		return 2;
	elapsed = now() - start;
	while (wait(NULL) > 0)
		;
	getrusage(RUSAGE_CHILDREN, &usage);
	fprintf(out, "%f %f %f\n", elapsed, seconds(usage.ru_utime) + seconds(usage.ru_stime),
		usage.ru_maxrss / 1024.0);
	return fclose(out) || status;
}
