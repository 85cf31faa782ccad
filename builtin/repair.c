// SPDX-License-Identifier: GPL-2.0-only
/* perf bpf repair: finishes a recording whose recorder was killed. */
#include <stdlib.h>

#include "builtin/builtin.h"
#include "builtin/options.h"
#include "util/base/log.h"
#include "util/data/format.h"
#include "util/rewrite/repair.h"

static const struct option_def options[] = {
	{ 'i', "input", "FILE", "repair FILE instead of perf.data" },
	{ 'f', "force", NULL, "repair the file even if another user owns it" },
};

struct repair_args {
	const char *path;
	bool force;
};

static int take_option(int id, const char *value, void *state, struct error *err __maybe_unused)
{
	struct repair_args *args = state;

	if (id == 'i')
		args->path = value;
	else
		args->force = true;
	return 0;
}

int cmd_repair(int argc, char **argv)
{
	static const struct command_line cmd = {
		.usage = "repair [OPTIONS] [FILE]",
		.options = options,
		.nr_options = ARRAY_SIZE(options),
		.take = take_option,
	};
	struct repair_args args = {};
	struct repair_result result;
	struct error err;
	int status, first = options__parse(&cmd, argc, argv, &args, &status);

	if (first < 0)
		return status;
	if (argc - first + !!args.path > 1) {
		error__set(&err, EINVAL, "repair takes one file");
		error__print(&err);
		return EXIT_USAGE;
	}
	args.path = args.path ?: argv[first] ?: PERF_DATA_DEFAULT;
	if (repair__file(args.path, args.force, &result, &err)) {
		error__print(&err);
		return EXIT_FAILURE;
	}
	if (result.was_whole)
		pr_notice("%s is whole, with %" PRIu64 " samples, and is left as it is", args.path,
			  result.samples);
	else
		pr_notice("%s is repaired, and holds %" PRIu64 " samples; %" PRIu64
			  " bytes after the last whole record were cut",
			  args.path, result.samples, result.cut);
	return EXIT_SUCCESS;
}
