// SPDX-License-Identifier: GPL-2.0-only
/*
 * Calls getpriority() once from code that it has made as a JIT would, under a name that holds all
 * that could break a line, a folded stack, JSON, SVG or a terminal. That is also its comm. It names
 * the code in DIR/tmp/perf-PID.map, for --symfs DIR.
 */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#define ODD "a;<b&\"\\\x1b[2J\xff"

/* Each sets up a frame, and calls its first argument. */
#ifdef __aarch64__
static const unsigned int code[] = { 0xa9bf7bfd, 0x910003fd, 0xd63f0000, 0xa8c17bfd, 0xd65f03c0 };
#else
static const unsigned char code[] = { 0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d, 0xc3 };
#endif

static __attribute__((noinline)) int inner(void)
{
	return getpriority(PRIO_PROCESS, 0) + 1;
}

static int outer(void)
{
	return inner() + 1;
}

int main(int argc, char **argv)
{
	char *jit = mmap(NULL, sizeof(code), PROT_READ | PROT_WRITE | PROT_EXEC,
			 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char path[4096];
	FILE *map;

	if (argc < 2 || jit == MAP_FAILED)
		return 2;
	memcpy(jit, code, sizeof(code));
	__builtin___clear_cache(jit, jit + sizeof(code));
	snprintf(path, sizeof(path), "%s/tmp/perf-%d.map", argv[1], getpid());
	map = fopen(path, "w");
	if (!map)
		return 1;
	fprintf(map, "%p 40 replaced\n%p %zx jit " ODD "\r\n", jit, jit, sizeof(code));
	if (fclose(map) || prctl(PR_SET_NAME, ODD "\n"))
		return 1;
	((int (*)(int (*)(void)))jit)(outer);
	return 0;
}
