// SPDX-License-Identifier: GPL-2.0-only
/*
 * Faults once on each of N fresh pages at a fixed address, four in each call of touch(), and does
 * so again in each of CHILDREN, one after another.
 *
 *	faults N [CHILDREN]
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define AREA	       ((void *)0x500000000)
#define PAGES_PER_CALL 4

void touch(volatile char *pages, long page_size);

__attribute__((noinline)) void touch(volatile char *pages, long page_size)
{
	for (int i = 0; i < PAGES_PER_CALL; i++)
		pages[i * page_size] = 1;
}

static void fault(long pages)
{
	const long size = getpagesize();
	char *area = mmap(AREA, pages * size, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);

	if (area == MAP_FAILED)
		exit(2);
	madvise(area, pages * size, MADV_NOHUGEPAGE);
	for (long page = 0; page + PAGES_PER_CALL <= pages; page += PAGES_PER_CALL)
		touch(area + page * size, size);
}

int main(int argc, char **argv)
{
	if (argc < 2)
		return 2;
	fault(atol(argv[1]));
	for (long children = argc > 2 ? atol(argv[2]) : 0; children; children--) {
		pid_t pid = fork();

		if (pid == 0) {
			fault(atol(argv[1]));
			_exit(0);
		}
		if (pid < 0 || waitpid(pid, NULL, 0) < 0)
			return 2;
	}
	return 0;
}
