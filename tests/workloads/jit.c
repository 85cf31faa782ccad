// SPDX-License-Identifier: GPL-2.0-only
/*
 * jit HOW [GATE]: acts as a JIT. It calls getpriority() 3 times from code that it names "first",
 * and 5 times from code that it names "second one". It prints the path of the file that has the
 * names. With GATE, it makes that file once its code is mapped, and waits until the file is
 * removed.
 *
 *   map     in /tmp/perf-PID.map, after entries for older code in the same memory
 *   memfd   the same, with the code in a memfd
 *   dump    in ./jit-PID.dump; the second function is loaded elsewhere, and moved
 *   reuse   the same, but the second function takes the place of the first
 *   none    nowhere
 */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "jit-code.h"

#define SLOT 256

static __attribute__((noinline)) void run(char *function, int times)
{
	while (times--)
		((int (*)(int (*)(void)))function)(outer);
}

static void put_record(FILE *dump, uint32_t type, const uint64_t *words, size_t nr,
		       const char *name)
{
	const size_t rest = name ? strlen(name) + 1 + sizeof(code) : 0;
	struct timespec now;
	struct {
		uint32_t type, size;
		uint64_t time;
		uint32_t pid, tid;
	} start = { type, sizeof(start) + nr * sizeof(*words) + rest, 0, getpid(), getpid() };

	clock_gettime(CLOCK_MONOTONIC, &now);
	start.time = now.tv_sec * 1000000000ULL + now.tv_nsec;
	fwrite(&start, sizeof(start), 1, dump);
	fwrite(words, sizeof(*words), nr, dump);
	if (name) {
		fwrite(name, strlen(name) + 1, 1, dump);
		fwrite(code, sizeof(code), 1, dump);
	}
}

static void put_load(FILE *dump, const char *at, uint64_t number, const char *name)
{
	put_record(dump, 0, (uint64_t[]){ (uintptr_t)at, (uintptr_t)at, sizeof(code), number }, 4,
		   name);
}

static FILE *start_dump(const char *path)
{
	const uint32_t header[10] = { 0x4a695444, 1, sizeof(header), 0, 0, getpid() };
	FILE *dump = fopen(path, "w+");

	if (!dump || fwrite(header, sizeof(header), 1, dump) != 1 || fflush(dump) ||
	    mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(dump), 0) == MAP_FAILED)
		exit(1);
	return dump;
}

static char *make_code(int in_memfd)
{
	const int fd = in_memfd ? memfd_create("doublemapper", 0) : -1;
	char *memory;

	if (in_memfd && ftruncate(fd, 4 * SLOT))
		exit(1);
	memory = mmap(NULL, 4 * SLOT, PROT_READ | PROT_WRITE | PROT_EXEC,
		      in_memfd ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS, fd, 0);
	if (memory == MAP_FAILED)
		exit(1);
	memcpy(memory + SLOT, code, sizeof(code));
	memcpy(memory + 2 * SLOT, code, sizeof(code));
	__builtin___clear_cache(memory, memory + 4 * SLOT);
	return memory;
}

static void wait_at(const char *gate)
{
	close(open(gate, O_WRONLY | O_CREAT, 0666));
	while (!access(gate, F_OK))
		usleep(2000);
}

int main(int argc, char **argv)
{
	const char *how = argc > 1 ? argv[1] : "none";
	const int reuse = strcmp(how, "reuse") == 0, dumps = reuse || strcmp(how, "dump") == 0;
	char *memory = make_code(strcmp(how, "memfd") == 0), path[64];
	char *first = memory + SLOT, *second = reuse ? first : first + SLOT;
	FILE *names;

	snprintf(path, sizeof(path), dumps ? "jit-%d.dump" : "/tmp/perf-%d.map", getpid());
	if (strcmp(how, "none") == 0)
		names = fmemopen(NULL, BUFSIZ, "w+");
	else
		names = dumps ? start_dump(path) : fopen(path, "w");
	if (!names)
		return 1;
	puts(path);
	fflush(stdout);
	if (argc > 2)
		wait_at(argv[2]);
	if (dumps)
		put_load(names, first, 1, "first");
	else
		fprintf(names, "%p 400 stale\n%p 40 stale\n%p %zx first\n%p %zx second one\n",
			memory, first + 2, first, sizeof(code), second, sizeof(code));
	fflush(names);
	run(first, 3);
	if (dumps) {
		put_load(names, memory, 2, "second one");
		put_record(names, 1,
			   (uint64_t[]){ (uintptr_t)second, (uintptr_t)memory, (uintptr_t)second,
					 sizeof(code), 2 },
			   5, NULL);
	}
	fflush(names);
	run(second, 5);
	return fclose(names);
}
