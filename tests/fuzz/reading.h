/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs a command on a recording in memory. */
#ifndef TESTS_FUZZ_READING_H
#define TESTS_FUZZ_READING_H

#include <getopt.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "builtin/builtin.h"
#include "tests/fuzz/fuzz.h"
#include "util/base/file.h"

struct fuzzed_command {
	int (*run)(int argc, char **argv);
	const char *words[8];
};

static inline void fuzzed_command__run(const struct fuzzed_command *command, const void *data,
				       size_t size)
{
	int fd = memfd_create("perf.data", MFD_CLOEXEC), argc = 0, status;
	char path[32], *argv[12] = {};

	if (fd < 0 || file__write_all(fd, data, size))
		abort();
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	for (; command->words[argc]; argc++)
		argv[argc] = (char *)command->words[argc];
	argv[argc++] = "-i";
	argv[argc++] = path;
	optind = 1;
	status = command->run(argc, argv);
	if (status != EXIT_SUCCESS && status != EXIT_FAILURE)
		abort();
	close(fd);
}

#endif
