// SPDX-License-Identifier: GPL-2.0-only
/* Picks the command. perf runs any perf-NAME on PATH as "perf NAME", so this is "perf bpf". */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "builtin/builtin.h"
#include "util/base/error.h"

static int cmd_version(int argc __maybe_unused, char **argv __maybe_unused)
{
	puts("perf-bpf version " VERSION);
	return EXIT_SUCCESS;
}

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "record", cmd_record, "record the events that BPF programs keep into perf.data" },
	{ "report", cmd_report, "add up a recording, or draw its flame graph" },
	{ "script", cmd_script, "print each sample of a recording" },
	{ "evlist", cmd_evlist, "list the events of a recording" },
	{ "repair", cmd_repair, "finish a recording whose recorder was killed" },
	{ "stat", cmd_stat, "count events and print the programs' maps, without a file" },
	{ "check", cmd_check, "try an object without attaching it, or show what can be done here" },
	{ "version", cmd_version, "print the version" },
};

static void print_usage(FILE *out)
{
	fputs("usage: perf bpf [--version] [--help] COMMAND [ARGS]\n\n", out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "   %-10s%s\n", commands[i].name, commands[i].summary);
	fputs("\n'perf bpf COMMAND -h' lists a command's options.\n", out);
}

int main(int argc, char **argv)
{
	struct error err;

	if (argc < 2) {
		print_usage(stderr);
		return EXIT_USAGE;
	}
	if (strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "--help") == 0 ||
	    strcmp(argv[1], "help") == 0) {
		print_usage(stdout);
		return EXIT_SUCCESS;
	}
	if (strcmp(argv[1], "-v") == 0 || strcmp(argv[1], "--version") == 0)
		return cmd_version(argc - 1, argv + 1);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (strcmp(argv[1], commands[i].name) == 0)
			return commands[i].run(argc - 1, argv + 1);
	}
	error__set(&err, EINVAL, "'%s' is not a command", argv[1]);
	error__hint(&err, "'perf bpf -h' lists the commands");
	error__print(&err);
	return EXIT_USAGE;
}
