// SPDX-License-Identifier: GPL-2.0-only
/* perf bpf script: prints each sample of a recording. */
#include "util/print/script.h"

#include <sys/stat.h>
#include <unistd.h>

#include "builtin/builtin.h"
#include "builtin/reading.h"

enum {
	OPT_NS = OPT_READING_END,
	OPT_JSON
};

static const struct option_def options[] = {
	INPUT_OPTIONS,
	{ 'F', "fields", "FIELD,...", "the fields to print; +FIELD adds one, -FIELD removes one" },
	{ 'G', "hide-call-graph", NULL, "do not print callchains" },
	{ OPT_NS, "ns", NULL, "print timestamps in nanoseconds" },
	{ OPT_JSON, "json", NULL, "print one JSON object for each sample" },
	SAMPLE_OPTIONS,
};

struct script_command {
	struct reading reading;
	struct script_conf conf;
};

static int take_option(int id, const char *value, void *state, struct error *err)
{
	struct script_command *cmd = state;

	switch (id) {
	case 'F':
		return script_fields__parse(&cmd->conf.fields, value, err);
	case 'G':
		cmd->reading.conf.stacks.callchains = false;
		return 0;
	case OPT_NS:
		cmd->conf.nanoseconds = true;
		return 0;
	case OPT_JSON:
		cmd->conf.json = true;
		return 0;
	default:
		return reading__take(&cmd->reading, id, value, err);
	}
}

static int print(void *state, struct error *err)
{
	struct script_command *cmd = state;
	struct reading *reading = &cmd->reading;
	struct stat st;

	if (cmd->conf.json && reading->header)
		return error__set(err, EINVAL, "--header cannot be used with --json");
	/*
	 * Show progress only if the output goes to a file. Output to a terminal or a pipe is
	 * probably visible, and is a sign of progress by itself.
	 */
	reading->conf.progress =
		!isatty(STDOUT_FILENO) && !fstat(STDOUT_FILENO, &st) && !S_ISFIFO(st.st_mode);
	/* Don't page a piped recording: it may never end, and Ctrl-C is ignored while paging. */
	reading->no_pager |= !reading->reader->input.size;
	if (reading__start_analysis(reading, err))
		return error__code(err);
	reading__start_printing(reading);
	return script__print(reading->analysis, &cmd->conf, &reading->out, err);
}

int cmd_script(int argc, char **argv)
{
	static const struct command_line line = {
		.usage = "script [OPTIONS]",
		.options = options,
		.nr_options = ARRAY_SIZE(options),
		.take = take_option,
		.perf_has_more = true,
	};
	struct script_command cmd = {};

	return reading__run(&cmd.reading, &line, argc, argv, print, &cmd);
}
