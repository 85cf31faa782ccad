// SPDX-License-Identifier: GPL-2.0-only
/* perf bpf record: records events into perf.data. */
#include "builtin/builtin.h"
#include "builtin/series-options.h"

enum {
	OPT_MAPS = OPT_AFTER_SERIES_OPTIONS,
};

static const struct option_def options[] = {
	EVENT_OPTIONS,
	OFF_CPU_OPTION,
	TARGET_OPTIONS("record"),
	RECORD_OPTIONS,
	{ OPT_MAPS, "maps", NULL, "print the BPF maps and globals at the end, as stat does" },
	TABLE_OPTIONS,
	{ 'o', "output", "FILE", "write to FILE instead of perf.data; - is standard output" },
	FILE_OPTIONS,
	SERIES_OPTIONS,
	MESSAGE_OPTIONS,
};

static int take_option(int id, const char *value, void *state, struct error *err)
{
	struct run_args *args = state;

	switch (id) {
	case OPT_MAPS:
		args->opts.tables.shown = true;
		return 0;
	default:
		return series_options__take(id, value, args, err);
	}
}

static int check_options(struct record_opts *opts, struct error *err)
{
	const struct table_opts *tables = &opts->tables;

	if (!tables->shown && (tables->sort || tables->top || tables->hists.nr || tables->json))
		return error__set(err, EINVAL, "--sort, --top, --hist and --json need --maps");
	return series_options__finish(opts, err);
}

int cmd_record(int argc, char **argv)
{
	static const struct command_line cmd = {
		.usage = "record [OPTIONS] [--] [COMMAND [ARGS]]",
		.options = options,
		.nr_options = ARRAY_SIZE(options),
		.take = take_option,
	};
	struct run_args args = { .opts.sink = { .ops = &file_sink,
						.file.path = PERF_DATA_DEFAULT,
						.cmdline = argv,
						.nr_cmdline = argc } };

	return run_options__run(&cmd, argc, argv, &args, check_options);
}
