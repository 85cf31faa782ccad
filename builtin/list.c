// SPDX-License-Identifier: GPL-2.0-only
/* perf bpf list: lists the functions, markers, tracepoints and counters that -e accepts. */
#include <getopt.h>

#include "builtin/builtin.h"
#include "builtin/options.h"
#include "builtin/pager.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/list/pattern.h"
#include "util/sys/procfs.h"

enum {
	OPT_RAW_DUMP = OPT_LONG_ONLY,
	OPT_NO_PAGER,
};

static const struct option_def options[] = {
	{ 'p', "pid", "PID", "list the markers and functions of this process" },
	{ 'j', "json", NULL, "print one JSON object per line" },
	{ OPT_RAW_DUMP, "raw-dump", NULL, "print only the names" },
	{ OPT_NO_PAGER, "no-pager", NULL, "do not use a pager" },
	{ 'v', "verbose", NULL, "report which files are opened or skipped" },
};

struct list_command {
	struct catalog catalog;
	VEC(const char *) patterns;
	bool json, no_pager;
};

static int take_option(int id, const char *value, void *state, struct error *err)
{
	struct list_command *cmd = state;
	u64 pid;

	cmd->json |= id == 'j';
	cmd->no_pager |= id == OPT_NO_PAGER;
	cmd->catalog.names_only |= id == OPT_RAW_DUMP;
	if (id == 'v')
		log__more_verbose();
	if (id != 'p')
		return 0;
	if (!text__to_u64(value, &pid) || !pid || pid > INT32_MAX)
		return error__set(err, EINVAL, "'%s' is not the ID of one process", value);
	cmd->catalog.task = pid;
	return 0;
}

static int list(struct list_command *cmd, struct error *err)
{
	struct text_stream out = TEXT_STREAM_STDOUT;
	struct catalog *catalog = &cmd->catalog;
	struct proc_task task;
	pid_t pager;
	int ret;

	if (catalog->task && procfs__task(catalog->task, &task))
		return error__set(err, ESRCH, "there is no process %d", catalog->task);
	if (!cmd->patterns.nr && catalog__search(catalog, "*", err))
		return error__code(err);
	vec__for_each(pattern, &cmd->patterns) {
		if (catalog__search(catalog, *pattern, err))
			return error__code(err);
	}
	pager = cmd->no_pager ? 0 : pager__start();
	ret = catalog__print(catalog, cmd->json, &out, err);
	text_stream__exit(&out);
	pager__wait(pager);
	return ret == -EPIPE ? 0 : ret;
}

int cmd_list(int argc, char **argv)
{
	static const struct command_line line = {
		.usage = "list [OPTIONS] [PATTERN]...",
		.options = options,
		.nr_options = ARRAY_SIZE(options),
		.take = take_option,
	};
	struct list_command cmd = {};
	int status = EXIT_SUCCESS, next;
	struct error err;

	/* Patterns and options may be mixed. */
	while ((next = options__parse(&line, argc, argv, &cmd, &status)) >= 0 && next < argc)
		cmd.catalog.failed |= vec__append(&cmd.patterns, text__trim(argv[optind++])) != 0;
	if (next >= 0 && list(&cmd, &err)) {
		error__print(&err);
		status = EXIT_FAILURE;
	}
	vec__exit(&cmd.patterns);
	catalog__exit(&cmd.catalog);
	return status;
}
