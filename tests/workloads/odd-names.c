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
#include <unistd.h>

#include "jit-code.h"

#define ODD "a;<b&\"\\\x1b[2J\xff"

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
