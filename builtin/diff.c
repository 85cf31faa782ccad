// SPDX-License-Identifier: GPL-2.0-only
/* perf bpf diff: compares two recordings. */
#include "util/compare/diff.h"

#include <getopt.h>

#include "builtin/builtin.h"
#include "builtin/reading.h"
#include "util/base/log.h"
#include "util/print/callchain.h"
#include "util/print/out-file.h"

#define DEFAULT_SORT "dso,sym"

enum {
	OPT_PERCENT_LIMIT = OPT_READING_END,
	OPT_FLAMEGRAPH,
};

static const struct option_def options[] = {
	{ 's', "sort", "KEY,...",
	  "group rows by these keys, as in report (default: " DEFAULT_SORT ")" },
	{ OPT_PERCENT_LIMIT, "percent-limit", "PERCENT",
	  "hide rows below this percentage in both recordings" },
	{ OPT_FLAMEGRAPH, "flamegraph", "FILE.svg",
	  "write a differential flame graph; - is standard output" },
	{ 'q', "quiet", NULL, "print no headings and no warnings" },
	{ 'f', "force", NULL, "read files even if another user owns them" },
	FILTER_OPTIONS,
	{ OPT_NO_PAGER, "no-pager", NULL, "do not use a pager" },
};

struct diff_command {
	struct reading reading;
	struct diff diff;
	const char *paths[NR_DIFF_SIDES];
	enum diff_side side;
	const char *svg_path;
	double percent_limit;
	bool quiet;
};

static int take_option(int id, const char *value, void *state, struct error *err)
{
	struct diff_command *cmd = state;

	switch (id) {
	case 's':
		cmd->diff.sort = value;
		return 0;
	case OPT_PERCENT_LIMIT:
		if (percent__parse(value, &cmd->percent_limit))
			return 0;
		return error__set(err, EINVAL, "'%s' is not a number from 0 to 100", value);
	case OPT_FLAMEGRAPH:
		cmd->svg_path = value;
		cmd->diff.draws = true;
		return out_file__check(value, err);
	case 'q':
		cmd->quiet = true;
		log__set_level(LOG_ERROR);
		return 0;
	default:
		return reading__take(&cmd->reading, id, value, err);
	}
}

/* Recordings and options may be mixed. Returns false if the command should exit with *@status. */
static bool parse(struct diff_command *cmd, int argc, char **argv, int *status)
{
	static const struct command_line line = {
		.usage = "diff [OPTIONS] [[BEFORE] AFTER]",
		.options = options,
		.nr_options = ARRAY_SIZE(options),
		.take = take_option,
		.perf_has_more = true,
	};
	struct error err;
	int next, nr = 0;

	while ((next = options__parse(&line, argc, argv, cmd, status)) >= 0 && next < argc) {
		if (nr == NR_DIFF_SIDES) {
			error__set(&err, EINVAL, "'%s' is a third recording", argv[next]);
			error__print(&err);
			*status = EXIT_USAGE;
			return false;
		}
		/* As in perf, a single argument is AFTER, and BEFORE stays perf.data.old. */
		if (nr++)
			cmd->paths[DIFF_BEFORE] = cmd->paths[DIFF_AFTER];
		cmd->paths[DIFF_AFTER] = argv[optind++];
	}
	return next >= 0;
}

static int add_side(void *state, struct error *err)
{
	struct diff_command *cmd = state;
	struct reading *reading = &cmd->reading;

	reading->conf.progress = true;
	reading->conf.stacks.callchains = cmd->diff.draws;
	if (reading__start_analysis(reading, err) ||
	    diff__add(&cmd->diff, cmd->side, reading->analysis, err))
		return error__prefix(err, "%s", reading->reader->name);
	if (cmd->side == DIFF_BEFORE)
		return 0;
	if (diff__finish(&cmd->diff, cmd->paths, err))
		return error__code(err);
	if (cmd->svg_path)
		return flames__write_svg(&cmd->diff.flames, cmd->svg_path, err);
	reading__start_printing(reading);
	return diff__print(&cmd->diff, cmd->percent_limit, cmd->quiet, &reading->out, err);
}

int cmd_diff(int argc, char **argv)
{
	struct diff_command cmd = { .diff.sort = DEFAULT_SORT,
				    .paths = { PERF_DATA_DEFAULT ".old", PERF_DATA_DEFAULT } };
	int status = EXIT_SUCCESS;

	reading__init(&cmd.reading);
	if (parse(&cmd, argc, argv, &status)) {
		for (; !status && cmd.side < NR_DIFF_SIDES; cmd.side++) {
			cmd.reading.input = cmd.paths[cmd.side];
			status = reading__read(&cmd.reading, add_side, &cmd);
		}
	}
	diff__exit(&cmd.diff);
	reading__exit(&cmd.reading);
	return status;
}
