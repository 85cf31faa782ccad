// SPDX-License-Identifier: GPL-2.0-only
/* perf bpf evlist: lists the events of a recording. */
#include "builtin/builtin.h"
#include "builtin/reading.h"
#include "util/print/event-list.h"

enum {
	OPT_TRACE_FIELDS = OPT_READING_END
};

static const struct option_def options[] = {
	INPUT_OPTIONS,
	{ 'v', "verbose", NULL, "show each event's perf_event_attr" },
	{ 'F', "freq", NULL, "show each event's sampling frequency or period" },
	{ 'g', "group", NULL, "show each event group on one line" },
	{ OPT_TRACE_FIELDS, "trace-fields", NULL, "show the fields of each tracepoint or probe" },
};

struct evlist_command {
	struct reading reading;
	struct event_list_conf conf;
};

static int take_option(int id, const char *value, void *state, struct error *err)
{
	struct evlist_command *cmd = state;

	cmd->conf.verbose |= id == 'v';
	cmd->conf.frequency |= id == 'F';
	cmd->conf.groups |= id == 'g';
	cmd->conf.trace_fields |= id == OPT_TRACE_FIELDS;
	return reading__take(&cmd->reading, id, value, err);
}

static int print(void *state, struct error *err __maybe_unused)
{
	struct evlist_command *cmd = state;

	event_list__add(&cmd->reading.reader->events, &cmd->conf, &cmd->reading.out.buf);
	return 0;
}

int cmd_evlist(int argc, char **argv)
{
	static const struct command_line line = {
		.usage = "evlist [OPTIONS]",
		.options = options,
		.nr_options = ARRAY_SIZE(options),
		.take = take_option,
	};
	struct evlist_command cmd = {};

	return reading__run(&cmd.reading, &line, argc, argv, print, &cmd);
}
