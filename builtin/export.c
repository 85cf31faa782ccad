// SPDX-License-Identifier: GPL-2.0-only
/* perf bpf export: converts recordings to the formats of other viewers. */
#include "util/export/export.h"

#include "builtin/builtin.h"
#include "builtin/reading.h"
#include "util/base/log.h"
#include "util/base/put.h"
#include "util/export/pprof.h"
#include "util/print/out-file.h"

enum {
	OPT_FORMAT = OPT_READING_END,
	OPT_LABEL,
};

static const struct option_def options[] = {
	{ OPT_FORMAT, "format", "FORMAT", "the output format: pprof, firefox or perfetto" },
	{ 'o', "output", "FILE", "write to FILE; - is standard output" },
	INPUT_OPTIONS,
	{ OPT_LABEL, "label", "KEY,...",
	  "for pprof: label samples with pid, tid, cpu, trace or fields" },
	{ 'q', "quiet", NULL, "print no warnings" },
	FILTER_OPTIONS,
};

static const struct format {
	const char *name;
	/* NULL for pprof, which merges all the recordings and is written at the end. */
	int (*export)(struct analysis *analysis, struct text_stream *out, struct error *err);
} formats[] = {
	{ "pprof", NULL },
	{ "firefox", firefox__export },
	{ "perfetto", chrome_trace__export },
};

struct export_command {
	struct reading reading;
	const struct format *format;
	const char *output;
	VEC(const char *) inputs;
	struct buf labels;
	struct pprof pprof;
	bool inlines;
	bool added; /* the last recording that was read has been exported, at least in part */
};

static int take_option(int id, const char *value, void *state, struct error *err)
{
	struct export_command *cmd = state;

	switch (id) {
	case OPT_FORMAT:
		for (cmd->format = formats; cmd->format < formats + ARRAY_SIZE(formats);
		     cmd->format++) {
			if (strcasecmp(value, cmd->format->name) == 0)
				return 0;
		}
		return error__set(err, EINVAL, "'%s' is none of pprof, firefox and perfetto",
				  value);
	case 'o':
		cmd->output = value;
		return out_file__check(value, err);
	case 'i':
		return vec__append(&cmd->inputs, value) ? error__nomem(err) : 0;
	case OPT_LABEL:
		buf__printf(&cmd->labels, "%s,", value);
		return cmd->labels.failed ? error__nomem(err) : 0;
	case 'q':
		log__set_level(LOG_ERROR);
		return 0;
	default:
		return reading__take(&cmd->reading, id, value, err);
	}
}

static int check_options(const struct export_command *cmd, struct error *err)
{
	if (!cmd->format)
		return error__set(err, EINVAL, "give --format pprof, firefox or perfetto");
	if (!cmd->output)
		return error__set(err, EINVAL, "give the file to write with -o");
	if (cmd->format->export && (cmd->inputs.nr > 1 || cmd->labels.len))
		return error__set(err, EINVAL, "only --format pprof takes %s",
				  cmd->labels.len ? "--label" : "several recordings");
	if (!cmd->format->export && strcmp(cmd->output, "-") == 0 && isatty(STDOUT_FILENO))
		return error__set(err, EINVAL,
				  "pprof's format is no text, and would go to a terminal");
	return 0;
}

static int export_one(void *state, struct error *err)
{
	struct export_command *cmd = state;
	struct reading *reading = &cmd->reading;
	struct text_stream out;
	int ret;

	if (reading__start_analysis(reading, err))
		ret = error__code(err);
	else if (cmd->format->export)
		ret = out_file__open(&out, cmd->output, err) ?:
							       out_file__close(
								       &out, cmd->format->export(reading->analysis, &out, err), err);
	else
		ret = pprof__add(&cmd->pprof, reading->analysis, cmd->labels.data, cmd->inlines,
				 err);
	cmd->added = !ret;
	if (ret)
		return cmd->inputs.nr > 1 ? error__prefix(err, "%s", reading->reader->name) : ret;
	if (!reading->reader->nr_records[PERF_RECORD_SAMPLE])
		pr_warning("%s has no samples", reading->reader->name);
	return 0;
}

/* If a recording is damaged, its readable part is exported and the exit status is a failure. */
static int export_all(struct export_command *cmd)
{
	struct reading *reading = &cmd->reading;
	int status = EXIT_SUCCESS, ret;
	struct text_stream out;
	struct error err;
	size_t next = 0;

	reading->conf.progress = true;
	/* pprof lists inlined functions within one location, so don't expand them into frames. */
	cmd->inlines = reading->conf.stacks.inlines;
	reading->conf.stacks.inlines &= cmd->format->export != NULL;
	do {
		reading->input = cmd->inputs.nr ? cmd->inputs.items[next] : NULL;
		cmd->added = false;
		status |= reading__read(reading, export_one, cmd);
	} while (cmd->added && ++next < cmd->inputs.nr);
	if (!cmd->added || cmd->format->export)
		return status;
	ret = out_file__open(&out, cmd->output, &err) ?:
		      out_file__close(&out, pprof__write(&cmd->pprof, &out, &err), &err);
	if (!ret || ret == -EPIPE)
		return status;
	error__print(&err);
	return EXIT_FAILURE;
}

int cmd_export(int argc, char **argv)
{
	static const struct command_line line = {
		.usage = "export --format FORMAT [-i FILE]... -o FILE [OPTIONS]",
		.options = options,
		.nr_options = ARRAY_SIZE(options),
		.take = take_option,
	};
	struct export_command cmd = {};
	int status = EXIT_USAGE, next;
	struct error err;

	reading__init(&cmd.reading);
	next = options__parse(&line, argc, argv, &cmd, &status);
	if (next >= 0 && next < argc)
		status = reading__refuse_argument(argv[next]);
	else if (next >= 0 && check_options(&cmd, &err))
		error__print(&err);
	else if (next >= 0)
		status = export_all(&cmd);
	pprof__exit(&cmd.pprof);
	vec__exit(&cmd.inputs);
	buf__exit(&cmd.labels);
	reading__exit(&cmd.reading);
	return status;
}
