// SPDX-License-Identifier: GPL-2.0-only
/*
 * The main thread is kept off the CPU N times, in main > outer > HOW_here. Another thread waits
 * until it is blocked, and then for MS milliseconds more. Each line of output has the times between
 * which one block lies, by CLOCK_MONOTONIC.
 *
 *	blocks HOW N MS [GATE]
 *
 *	read	in a read() of a pipe
 *	fault	in a page fault
 *	spin	not blocked at all, while the other thread has its CPU
 *	bounce	in reads that the other thread answers at once, without output
 *
 * The first block also lasts until the test removes the file GATE, which is made once it has begun.
 */
#include <linux/userfaultfd.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>

#include "gate.h"

#define NOINLINE __attribute__((noinline))

static const char *how, *gate;
static long count, ms;
static int to_main[2], to_other[2], faults;
static volatile char *pages;
static volatile long spins_done;

static void check(bool ok, const char *what)
{
	if (!ok) {
		perror(what);
		exit(2);
	}
}

static bool is(const char *name)
{
	return strcmp(how, name) == 0;
}

static long now(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * 1000000000 + time.tv_nsec;
}

/* The kernel names the system call, or -1 for none, only once the thread has left its CPU. */
static void wait_until_blocked(long wanted)
{
	char path[64], line[256];

	snprintf(path, sizeof(path), "/proc/%d/syscall", getpid());
	for (;; usleep(200)) {
		int fd = open(path, O_RDONLY);
		char *end;

		memset(line, 0, sizeof(line));
		check(read(fd, line, sizeof(line) - 1) > 0, path);
		close(fd);
		if (strtol(line, &end, 10) == wanted && end != line)
			return;
	}
}

static void hold(long call)
{
	wait_until_blocked(call);
	pass_gate(gate);
	gate = NULL;
	usleep(1000 * ms);
}

static void *other_thread(void *unused)
{
	for (long i = 0; i < count; i++) {
		struct uffdio_zeropage page = { .range = { (long)pages + i * getpagesize(),
							   getpagesize() } };
		struct uffd_msg message;

		check(read(to_other[0], &message, 1) == 1, "read");
		if (is("fault")) {
			check(read(faults, &message, sizeof(message)) > 0, "read");
			hold(-1);
			check(!ioctl(faults, UFFDIO_ZEROPAGE, &page), "UFFDIO_ZEROPAGE");
		} else if (is("spin")) {
			for (long end = now(CLOCK_THREAD_CPUTIME_ID) + 1000000 * ms;
			     now(CLOCK_THREAD_CPUTIME_ID) < end;)
				;
			spins_done++;
		} else {
			if (is("read"))
				hold(SYS_read);
			check(write(to_main[1], "", 1) == 1, "write");
		}
	}
	return unused;
}

/* libc's read() keeps no frame pointer, so that would hide its caller. */
static NOINLINE void read_here(void)
{
	char byte;
#ifdef __aarch64__
	register long result __asm__("x0") = to_main[0], size __asm__("x2") = 1,
			     call __asm__("x8") = SYS_read;
	register char *to __asm__("x1") = &byte;

	__asm__ volatile("svc 0" : "+r"(result) : "r"(to), "r"(size), "r"(call) : "memory");
#else
	long result = SYS_read;

	__asm__ volatile("syscall"
			 : "+a"(result)
			 : "D"(to_main[0]), "S"(&byte), "d"(1)
			 : "rcx", "r11", "memory");
#endif
	check(result == 1, "read");
}

static NOINLINE void fault_here(long i)
{
	check(!pages[i * getpagesize()], "a new page");
}

static NOINLINE void spin_here(long i)
{
	while (spins_done <= i)
		;
}

static NOINLINE void outer(long i)
{
	const long start = now(CLOCK_MONOTONIC);

	check(write(to_other[1], "", 1) == 1, "write");
	if (is("fault"))
		fault_here(i);
	else if (is("spin"))
		spin_here(i);
	else
		read_here();
	if (!is("bounce"))
		printf("%ld %ld\n", start, now(CLOCK_MONOTONIC));
}

static void catch_faults(void)
{
	const size_t size = count * getpagesize();

	pages = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	faults = syscall(SYS_userfaultfd, 0);
	check(!ioctl(faults, UFFDIO_API, &(struct uffdio_api){ .api = UFFD_API }) &&
		      !ioctl(faults, UFFDIO_REGISTER,
			     &(struct uffdio_register){ .range = { (long)pages, size },
							.mode = UFFDIO_REGISTER_MODE_MISSING }),
	      "userfaultfd");
}

int main(int argc, char **argv)
{
	cpu_set_t one_cpu = {};
	pthread_t other;

	if (argc < 4)
		return 2;
	how = argv[1];
	count = atol(argv[2]);
	ms = atol(argv[3]);
	gate = argv[4];
	check(!pipe(to_main) && !pipe(to_other), "pipe");
	if (is("fault"))
		catch_faults();
	CPU_SET(sched_getcpu(), &one_cpu);
	if (is("spin") || is("bounce"))
		check(!sched_setaffinity(0, sizeof(one_cpu), &one_cpu), "sched_setaffinity");
	check(!pthread_create(&other, NULL, other_thread, NULL), "pthread_create");
	for (long i = 0; i < count; i++)
		outer(i);
	return pthread_join(other, NULL);
}
