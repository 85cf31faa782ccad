// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "builtin/builtin.h"
#include "builtin/run-options.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/data/compress.h"

/* libperf keeps a ring's size in an int. */
#define RING_SIZE_MAX GiB

enum {
	OPT_CALL_GRAPH = OPT_AFTER_RUN_OPTIONS,
	OPT_DRY_RUN,
	OPT_MAX_SIZE,
	OPT_PAYLOAD,
	OPT_WEIGHT,
	OPT_MAPS,
	OPT_SAMPLE_CPU,
};

static const struct option_def options[] = {
	EVENT_OPTIONS,
	TARGET_OPTIONS("record"),
	{ 'g', NULL, NULL, "record callchains" },
	{ OPT_CALL_GRAPH, "call-graph", "MODE",
	  "record callchains by fp[,FRAMES] or dwarf[,BYTES]" },
	RATE_OPTIONS,
	{ 'd', "data", NULL, "record data addresses" },
	{ OPT_SAMPLE_CPU, "sample-cpu", NULL,
	  "record each sample's CPU, as tracepoints and -a do anyway" },
	{ 'R', "raw-samples", NULL, "record raw data and the CPU, as tracepoints do anyway" },
	{ 'T', NULL, NULL, "record times, which is always done" },
	{ 'k', "clockid", "CLOCK", "take times from this clock, such as monotonic" },
	{ OPT_PAYLOAD, "payload", "MAP=STRUCT",
	  "the type of what programs send to MAP; or auto, to find them all" },
	{ OPT_WEIGHT, "weight", "MAP=FIELD", "make that field of it the sample's period" },
	{ OPT_MAPS, "maps", NULL, "print the maps and globals at the end, as stat does" },
	TABLE_OPTIONS,
	{ 'o', "output", "FILE", "write there instead of perf.data; - for a pipe" },
	{ 'z', "compression-level", "[LEVEL]", "compress with zstd, at level 1 or 1 to 22" },
	{ OPT_MAX_SIZE, "max-size", "SIZE", "stop when the recording has this size, such as 100M" },
	{ 'm', "mmap-pages", "PAGES", "the size of each CPU's ring, in pages or as in 16M" },
	{ 'N', "no-buildid-cache", NULL, "copy nothing into the build-ID cache" },
	{ OPT_DRY_RUN, "dry-run", NULL, "check the events, and neither run nor record anything" },
	MESSAGE_OPTIONS,
};

static int parse_ring_size(const char *text, u64 *size, struct error *err)
{
	u64 page = getpagesize(), wanted;

	if (text__to_u64(text, &wanted))
		wanted = min(wanted, (u64)RING_SIZE_MAX) * page;
	else if (!text__to_size(text, &wanted))
		wanted = 0;
	if (!wanted || wanted > RING_SIZE_MAX)
		return error__set(err, EINVAL,
				  "\"%s\" is not a number of pages or a size, up to 1G", text);
	for (*size = page; *size < wanted;)
		*size *= 2;
	if (*size != wanted)
		pr_notice("-m is rounded up to %" PRIu64 " pages", *size / page);
	return 0;
}

static int parse_compression(const char *text, int *level, struct error *err)
{
	u64 number = 1;

	if (text && (!text__to_u64(text + (*text == '='), &number) || number > COMPRESS_LEVEL_MAX))
		return error__set(err, EINVAL, "\"%s\" is not a level from 0 to %d", text,
				  COMPRESS_LEVEL_MAX);
	*level = number;
	return 0;
}

static int take_option(int id, const char *value, void *state, struct error *err)
{
	struct run_args *args = state;
	struct record_opts *opts = &args->opts;

	switch (id) {
	case 'g':
		opts->sampling.call_graph = opts->sampling.call_graph ?: CALL_GRAPH_FP;
		return 0;
	case OPT_CALL_GRAPH:
		return sampling__parse_call_graph(&opts->sampling, value, err);
	case 'd':
		opts->sampling.addresses = true;
		return 0;
	case OPT_SAMPLE_CPU:
		opts->sampling.cpu = true;
		return 0;
	case 'R':
		opts->sampling.raw = true;
		return 0;
	case 'T':
		return 0;
	case 'k':
		return sampling__parse_clock(&opts->sampling, value, err);
	case OPT_PAYLOAD:
		return output_opts__add_payload(&opts->outputs, value, err);
	case OPT_WEIGHT:
		return terms__parse_pairs(&opts->outputs.weights, value, "MAP=FIELD", err);
	case OPT_MAPS:
		opts->tables.shown = true;
		return 0;
	case 'o':
		opts->sink.file.path = value;
		return *value ? 0 : error__set(err, EINVAL, "the name is empty");
	case 'z':
		return parse_compression(value, &opts->sink.file.compression, err);
	case OPT_MAX_SIZE:
		if (text__to_size(value, &opts->sink.file.max_size))
			return 0;
		return error__set(err, EINVAL, "\"%s\" is not a whole size such as 100M", value);
	case 'm':
		return parse_ring_size(value, &opts->ring_size, err);
	case 'N':
		opts->sink.no_buildid_cache = true;
		return 0;
	case OPT_DRY_RUN:
		args->dry_run = true;
		return 0;
	default:
		return run_options__take(id, value, args, err);
	}
}

static int check_options(const struct record_opts *opts, struct error *err)
{
	const struct table_opts *tables = &opts->tables;

	if (!tables->shown && (tables->sort || tables->top || tables->hists.nr || tables->json))
		return error__set(err, EINVAL, "--sort, --top, --hist and --json need --maps");
	return 0;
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
