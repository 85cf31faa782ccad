// SPDX-License-Identifier: GPL-2.0-only
/* perf bpf stat: counts events, and prints the maps of BPF programs. */
#include "builtin/builtin.h"
#include "builtin/run-options.h"
#include "util/base/text.h"

enum {
	OPT_CLEAR = OPT_AFTER_RUN_OPTIONS,
	OPT_INTERVAL_COUNT,
	OPT_FOLDED,
	OPT_FLAMEGRAPH,
};

static const struct option_def options[] = {
	EVENT_OPTIONS,
	OFF_CPU_OPTION,
	TARGET_OPTIONS("count events in"),
	RATE_OPTIONS,
	{ 'I', "interval-print", "MS", "print the results every MS milliseconds" },
	{ OPT_INTERVAL_COUNT, "interval-count", "N", "stop after N intervals" },
	{ OPT_CLEAR, "clear", NULL, "empty the maps after each interval" },
	TABLE_OPTIONS,
	{ OPT_FOLDED, "folded", NULL, "print only the stacks in the maps, as folded stacks" },
	{ OPT_FLAMEGRAPH, "flamegraph", "FILE.svg",
	  "write a flame graph of the maps; - is standard output" },
	MESSAGE_OPTIONS,
};

static int take_option(int id, const char *value, void *state, struct error *err)
{
	struct run_args *args = state;

	switch (id) {
	case 'I':
		return run_options__parse_count(value, &args->opts.sink.interval_ms, err);
	case OPT_INTERVAL_COUNT:
		return run_options__parse_count(value, &args->opts.sink.interval_count, err);
	case OPT_CLEAR:
		args->opts.tables.clear = true;
		return 0;
	case OPT_FOLDED:
		args->opts.tables.folded = true;
		return 0;
	case OPT_FLAMEGRAPH:
		args->opts.tables.flamegraph = value;
		return 0;
	default:
		return run_options__take(id, value, args, err);
	}
}

static int check_options(struct record_opts *opts, struct error *err)
{
	if (!opts->events.nr && !opts->off_cpu.wanted) {
		error__set(err, EINVAL, "no event given");
		return error__hint(
			err, "name a BPF object with -e, or a probe such as uprobe/FILE:FUNC");
	}
	if (!opts->sink.interval_ms && (opts->sink.interval_count || opts->tables.clear))
		return error__set(err, EINVAL, "%s needs -I",
				  opts->tables.clear ? "--clear" : "--interval-count");
	if (opts->tables.folded && opts->tables.flamegraph)
		return error__set(err, EINVAL, "give only one of --folded and --flamegraph");
	if (opts->sink.interval_ms && !opts->tables.folded &&
	    table_opts__only_stacks(&opts->tables))
		return error__set(err, EINVAL, "with -I, --flamegraph needs a file");
	return 0;
}

int cmd_stat(int argc, char **argv)
{
	static const struct command_line cmd = {
		.usage = "stat -e EVENT [OPTIONS] [--] [COMMAND [ARGS]]",
		.options = options,
		.nr_options = ARRAY_SIZE(options),
		.take = take_option,
	};
	struct run_args args = { .opts = { .sink.ops = &count_sink, .tables.shown = true } };

	return run_options__run(&cmd, argc, argv, &args, check_options);
}
