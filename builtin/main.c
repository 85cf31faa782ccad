// SPDX-License-Identifier: GPL-2.0-only
/* Picks the command. perf runs any perf-NAME on PATH as "perf NAME", so this is "perf bpf". */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "builtin/builtin.h"
#include "util/base/error.h"

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "record", cmd_record, "record the events that BPF programs keep into perf.data" },
	{ "report", cmd_report, "add up a recording, or draw its flame graph" },
	{ "script", cmd_script, "print each sample of a recording" },
	{ "diff", cmd_diff, "show what has changed between two recordings" },
	{ "export", cmd_export, "write recordings for pprof, Firefox Profiler or Perfetto" },
	{ "evlist", cmd_evlist, "list the events of a recording" },
	{ "pack", cmd_pack, "write a recording with its names, to be read on any machine" },
	{ "repair", cmd_repair, "finish a recording whose recorder was killed" },
	{ "trace", cmd_trace, "print the events that programs keep, as they happen" },
	{ "stat", cmd_stat, "count events and print the programs' maps, without a file" },
	{ "list", cmd_list, "show the functions, markers, tracepoints and counters that -e takes" },
	{ "check", cmd_check, "try an object without attaching it, or show what can be done here" },
	{ "version", cmd_version, "print the version, and those of the libraries" },
};

static void print_usage(FILE *out)
{
	fputs("usage: perf bpf [--version] [--help] COMMAND [ARGS]\n\n", out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "   %-10s%s\n", commands[i].name, commands[i].summary);
	fputs("\n'perf bpf COMMAND -h' lists a command's options, and 'perf bpf help COMMAND' opens its page.\n",
	      out);
}

/* Reports a name that is none. */
static const struct command *find_command(const char *name)
{
	struct error err;

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (strcmp(name, commands[i].name) == 0)
			return &commands[i];
	}
	error__set(&err, EINVAL, "'%s' is not a command", name);
	error__hint(&err, "'perf bpf -h' lists the commands");
	error__print(&err);
	return NULL;
}

/* Without the pages, or without man, it is the short help. @name may be NULL. */
static int show_help(char *name)
{
	const struct command *command = name ? find_command(name) : NULL;

	if (name && !command)
		return EXIT_USAGE;
	help__open_page(name);
	if (command)
		return command->run(2, (char *[]){ name, "-h", NULL });
	print_usage(stdout);
	return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	const struct command *command;

	if (argc < 2 || strcmp(argv[1], "-h") == 0) {
		print_usage(argc < 2 ? stderr : stdout);
		return argc < 2 ? EXIT_USAGE : EXIT_SUCCESS;
	}
	if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "help") == 0)
		return show_help(argv[2]);
	if (argc == 3 && strcmp(argv[2], "--help") == 0)
		return show_help(argv[1]);
	if (strcmp(argv[1], "-v") == 0 || strcmp(argv[1], "--version") == 0)
		return cmd_version(argc - 1, argv + 1);
	command = find_command(argv[1]);
	return command ? command->run(argc - 1, argv + 1) : EXIT_USAGE;
}
