// SPDX-License-Identifier: GPL-2.0-only
/*
 * Maps its own code N times, and calls visit() in each mapping, which is a page fault there. Then
 * each of CHILDREN, one after another, calls visit() in a mapping that it has inherited. It
 * replaces that mapping with one of its own that starts a page earlier in the file, and calls
 * visit() again. The children share their parent's memory, since a real copy of 20,000 mappings
 * takes the kernel 25 ms. Their PERF_RECORD_FORK is the same as after fork().
 *
 *	mappings N [CHILDREN]
 */
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAGES_PER_MAPPING 2

/* The linker's name for the start of the file in memory. */
extern const char __executable_start[];

void visit(void);

/* With this alignment it is not in the file's first page, whatever the size of a page. */
__attribute__((noinline, aligned(65536))) void visit(void)
{
	asm volatile("");
}

/* Maps visit() so that it starts the page with the number @page, and calls it. */
static char *map_and_visit(char *where, int page)
{
	const long size = getpagesize(), offset = (const char *)visit - __executable_start;
	const int fd = open("/proc/self/exe", O_RDONLY);
	char *code = mmap(where, PAGES_PER_MAPPING * size, PROT_READ | PROT_EXEC,
			  MAP_PRIVATE | (where ? MAP_FIXED : 0), fd, offset - page * size);

	if (code == MAP_FAILED)
		exit(2);
	close(fd);
	((void (*)(void))(code + page * size))();
	return code;
}

static int run_child(void *mapping)
{
	madvise(mapping, getpagesize(), MADV_DONTNEED);
	((void (*)(void))mapping)();
	map_and_visit(mapping, 1);
	return 0;
}

int main(int argc, char **argv)
{
	const int nr = argc > 1 ? atoi(argv[1]) : 0, children = argc > 2 ? atoi(argv[2]) : 0;
	static char stack[65536] __attribute__((aligned(16)));

	if (nr < 1 || children > nr)
		return 2;
	char *mappings[nr];

	for (int i = 0; i < nr; i++)
		mappings[i] = map_and_visit(NULL, 0);
	for (int i = 0; i < children; i++) {
		const pid_t child =
			clone(run_child, stack + sizeof(stack), CLONE_VM | SIGCHLD, mappings[i]);
		int status;

		if (child < 0 || waitpid(child, &status, 0) < 0 || status)
			return 1;
	}
	return 0;
}
