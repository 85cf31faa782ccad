// SPDX-License-Identifier: GPL-2.0-only
/* perf bpf trace: takes record's events and targets, and prints samples live as script would. */
#include "builtin/builtin.h"
#include "builtin/record-options.h"
#include "util/base/text.h"
#include "util/sink/printer.h"

enum {
	OPT_FIELDS = OPT_AFTER_RECORD_OPTIONS,
	OPT_NS,
	OPT_MAX_STACK,
	OPT_NO_INLINE,
};

static const struct option_def options[] = {
	EVENT_OPTIONS,
	OFF_CPU_OPTION,
	TARGET_OPTIONS("trace"),
	RECORD_OPTIONS,
	{ OPT_FIELDS, "fields", "FIELD,...",
	  "the fields to print; +FIELD adds one, -FIELD removes one" },
	{ OPT_NS, "ns", NULL, "print timestamps in nanoseconds" },
	{ OPT_JSON, "json", NULL, "print one JSON object for each sample" },
	{ OPT_MAX_STACK, "max-stack", "N", "print only the innermost N frames of each callchain" },
	{ OPT_NO_INLINE, "no-inline", NULL, "hide inlined functions in DWARF stacks" },
	{ 'o', "output", "FILE", "also record the samples into FILE" },
	FILE_OPTIONS,
	MESSAGE_OPTIONS,
};

struct trace_args {
	struct run_args run;
	struct printer_opts printer;
};

static int take_option(int id, const char *value, void *state, struct error *err)
{
	struct trace_args *args = container_of(state, struct trace_args, run);
	struct printer_opts *printer = &args->printer;
	u64 frames;

	switch (id) {
	case OPT_FIELDS:
		return script_fields__parse(&printer->script.fields, value, err);
	case OPT_NS:
		printer->script.nanoseconds = true;
		return 0;
	case OPT_JSON:
		printer->script.json = true;
		return 0;
	case OPT_MAX_STACK:
		if (!text__to_u64(value, &frames))
			return error__set(err, EINVAL, "\"%s\" is not a number of frames", value);
		printer->analysis.stacks.max_depth = min_t(u64, frames, UINT32_MAX);
		return 0;
	case OPT_NO_INLINE:
		printer->analysis.stacks.inlines = false;
		return 0;
	case 'F':
		if (!record_options__take(id, value, &args->run, err))
			return 0;
		return error__hint(err, "-F is record's rate; --fields chooses what is shown");
	default:
		return record_options__take(id, value, &args->run, err);
	}
}

static int check_options(struct record_opts *opts, struct error *err)
{
	const struct writer_opts *file = &opts->sink.file;

	if (!opts->events.nr && !opts->off_cpu.wanted) {
		error__set(err, EINVAL, "no event given");
		return error__hint(err, "name one with -e");
	}
	if (record_opts__overwrites(opts))
		return error__set(err, EINVAL, "the term overwrite is for record");
	if (!file->path && (file->compression || file->max_size))
		return error__set(err, EINVAL, "%s needs -o", file->max_size ? "--max-size" : "-z");
	if (file->path && data_file__is_stdout(file->path)) {
		error__set(err, EINVAL, "-o cannot be standard output, where the lines go");
		return error__hint(err, "'perf bpf record -o -' writes a recording there");
	}
	return 0;
}

int cmd_trace(int argc, char **argv)
{
	static const struct command_line cmd = {
		.usage = "trace -e EVENT [OPTIONS] [--] [COMMAND [ARGS]]",
		.options = options,
		.nr_options = ARRAY_SIZE(options),
		.take = take_option,
	};
	struct trace_args args = { .printer.analysis = ANALYSIS_CONF_DEFAULT };

	args.run.opts.sink = (struct sink_opts){
		.ops = &trace_sink, .cmdline = argv, .nr_cmdline = argc, .printer = &args.printer
	};
	return run_options__run(&cmd, argc, argv, &args.run, check_options);
}
