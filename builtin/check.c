// SPDX-License-Identifier: GPL-2.0-only
/* perf bpf check: tests objects without attaching them, or lists the features that work here. */
#include <getopt.h>
#include <string.h>

#include "builtin/builtin.h"
#include "builtin/event-options.h"
#include "util/run/check.h"
#include "util/run/support.h"

static const struct option_def options[] = {
	EVENT_OPTIONS,
	{ 'p', "pid", "PID", "look for executables and libraries under this process's root" },
	{ 'q', "quiet", NULL, "print no warnings" },
	{ 'v', "verbose", NULL, "show the verifier's whole log; -vv adds libbpf's log" },
};

static int take_option(int id, const char *value, void *opts, struct error *err)
{
	return event_options__take(id, value, opts, err);
}

/* Objects and options may be mixed. Returns false if the command should exit with *@status. */
static bool parse(int argc, char **argv, struct record_opts *opts, int *status)
{
	static const struct command_line cmd = {
		.usage = "check [OPTIONS] [OBJECT [OPTIONS]]...",
		.options = options,
		.nr_options = ARRAY_SIZE(options),
		.take = take_option,
	};
	bool only_objects = false;
	struct error err;

	for (;; optind++) {
		if (!only_objects && options__parse(&cmd, argc, argv, opts, status) < 0)
			return false;
		if (optind >= argc)
			return true;
		only_objects |= strcmp(argv[optind - 1], "--") == 0;
		if (event_specs__parse(&opts->events, argv[optind], &err)) {
			error__print(&err);
			*status = EXIT_USAGE;
			return false;
		}
	}
}

int cmd_check(int argc, char **argv)
{
	struct record_opts opts = { .sink.ops = &file_sink };
	int status = EXIT_SUCCESS;
	struct error err;

	if (parse(argc, argv, &opts, &status) &&
	    (opts.events.nr ? check__run(&opts, &err) : support__print(&opts.compile, &err))) {
		error__print(&err);
		status = EXIT_FAILURE;
	}
	record_opts__exit(&opts);
	return status;
}
