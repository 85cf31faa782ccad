// SPDX-License-Identifier: GPL-2.0-only
/* Dispatches to a subcommand. perf runs any perf-NAME on PATH as "perf NAME", hence "perf bpf". */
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
	{ "record", cmd_record, "record probes and other events into perf.data, filtered by BPF" },
	{ "report", cmd_report, "summarize a recording as tables, histograms or a flame graph" },
	{ "script", cmd_script, "print each sample of a recording" },
	{ "diff", cmd_diff, "compare two recordings" },
	{ "export", cmd_export, "convert recordings for pprof, Firefox Profiler or Perfetto" },
	{ "evlist", cmd_evlist, "list the events of a recording" },
	{ "pack", cmd_pack, "copy a recording and add its symbols, to read it on any machine" },
	{ "repair", cmd_repair, "finish a recording whose recorder was killed" },
	{ "trace", cmd_trace, "print samples as they happen" },
	{ "stat", cmd_stat, "count events, and print the maps of BPF programs" },
	{ "list", cmd_list, "list the functions, markers, tracepoints and counters for -e" },
	{ "check", cmd_check, "test a BPF object without attaching it, or test this machine" },
	{ "version", cmd_version, "print the versions of perf-bpf and its libraries" },
};

static void print_usage(FILE *out)
{
	fputs("usage: perf bpf [--version] [--help] COMMAND [ARGS]\n\n", out);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(out, "   %-10s%s\n", commands[i].name, commands[i].summary);
	fputs("\n'perf bpf COMMAND -h' lists a command's options.\n"
	      "'perf bpf help COMMAND' opens its man page.\n",
	      out);
}

/* If there is no command called @name, prints an error and returns NULL. */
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

/* Opens the man page of @name, or the main page for NULL. Falls back to the text of -h. */
static int show_help(char *name)
{
	const struct command *command;

	/* Some pages, such as "stacks", are not about a command. */
	help__open_page(name);
	if (!name) {
		print_usage(stdout);
		return EXIT_SUCCESS;
	}
	command = find_command(name);
	return command ? command->run(2, (char *[]){ name, "-h", NULL }) : EXIT_USAGE;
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
