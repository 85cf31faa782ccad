// SPDX-License-Identifier: GPL-2.0-only
/* perf bpf pack: copies a recording and adds its symbols, so that it can be read anywhere. */
#include "util/rewrite/pack.h"

#include "builtin/builtin.h"
#include "builtin/reading.h"
#include "util/base/log.h"
#include "util/base/text.h"

static const struct option_def options[] = {
	INPUT_OPTIONS,
	{ 'o', "output", "FILE", "write the packed recording to FILE" },
	{ OPT_KALLSYMS, "kallsyms", "FILE",
	  "take kernel symbols from this copy of /proc/kallsyms" },
	{ OPT_SYMFS, "symfs", "DIR", "look for binaries and debug files below DIR" },
	{ 'q', "quiet", NULL, "print no messages except errors" },
};

struct pack_command {
	struct reading reading;
	const char *output;
};

static int take_option(int id, const char *value, void *state, struct error *err)
{
	struct pack_command *cmd = state;

	switch (id) {
	case 'o':
		cmd->output = value;
		return *value ? 0 : error__set(err, EINVAL, "the name is empty");
	case 'q':
		log__set_level(LOG_ERROR);
		return 0;
	default:
		return reading__take(&cmd->reading, id, value, err);
	}
}

static int pack(void *state, struct error *err)
{
	struct pack_command *cmd = state;
	struct reading *reading = &cmd->reading;
	struct pack_result result;

	if (!cmd->output)
		return error__set(err, EINVAL, "-o must name the packed file");
	pack__configure(&reading->conf);
	if (reading__start_analysis(reading, err) ||
	    pack__write(reading->analysis, cmd->output, &result, err))
		return error__code(err);
	if (reading->reader->input.damage.code)
		error__hint(&reading->reader->input.damage, "%s was not written", cmd->output);
	else
		pr_notice("packed %" PRIu64 " sample%s into %s, of %.3f MB", result.samples,
			  text__plural(result.samples), cmd->output, (double)result.size / MiB);
	return 0;
}

int cmd_pack(int argc, char **argv)
{
	static const struct command_line line = {
		.usage = "pack [OPTIONS] -o FILE",
		.options = options,
		.nr_options = ARRAY_SIZE(options),
		.take = take_option,
	};
	struct pack_command cmd = {};

	return reading__run(&cmd.reading, &line, argc, argv, pack, &cmd);
}
