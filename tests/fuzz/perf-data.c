// SPDX-License-Identifier: GPL-2.0-only
/* A recording, through one of the commands that read it. The input's length picks which. */
#include <getopt.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "builtin/builtin.h"
#include "tests/fuzz/fuzz.h"
#include "util/base/file.h"

/* The names in a recording lead only to files below the working folder. */
#define NO_FILES "--symfs", ".", "--kallsyms", "/dev/null"

static const struct {
	int (*run)(int argc, char **argv);
	const char *words[8];
} commands[] = {
	{ cmd_script, { "script", "--header", NO_FILES } },
	{ cmd_script, { "script", "--json", NO_FILES } },
	{ cmd_report, { "report", NO_FILES } },
	{ cmd_report, { "report", "--folded", NO_FILES } },
	{ cmd_evlist, { "evlist", "-v", "--trace-fields" } },
	{ cmd_repair, { "repair" } },
};

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	const size_t choice = size % ARRAY_SIZE(commands);
	int fd = memfd_create("perf.data", MFD_CLOEXEC), argc = 0, status;
	char path[32], *argv[12] = {};

	if (fd < 0 || file__write_all(fd, data, size))
		abort();
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	for (; commands[choice].words[argc]; argc++)
		argv[argc] = (char *)commands[choice].words[argc];
	argv[argc++] = "-i";
	argv[argc++] = path;
	optind = 1;
	status = commands[choice].run(argc, argv);
	if (status != EXIT_SUCCESS && status != EXIT_FAILURE)
		abort();
	close(fd);
	return 0;
}
