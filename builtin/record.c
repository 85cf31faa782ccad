// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "builtin/builtin.h"
#include "builtin/event-options.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/data/compress.h"
#include "util/record/dry-run.h"
#include "util/record/run.h"

/* libperf keeps a ring's size in an int. */
#define RING_SIZE_MAX GiB

enum {
	OPT_CALL_GRAPH = OPT_AFTER_EVENT_OPTIONS,
	OPT_DRY_RUN,
	OPT_MAX_SIZE,
	OPT_PAYLOAD,
	OPT_WEIGHT,
	OPT_PRINTK,
	OPT_INHERIT
};

static const struct option_def options[] = {
	EVENT_OPTIONS,
	{ 'p', "pid", "PIDS", "record these processes" },
	{ 't', "tid", "TIDS", "record these threads" },
	{ 'a', "all-cpus", NULL, "record every task" },
	{ 'C', "cpu", "CPUS", "record every task on these CPUs" },
	{ 'i', "no-inherit", NULL, "leave out new threads and children" },
	{ OPT_INHERIT, "inherit", NULL, "include them even with -t" },
	{ 'g', NULL, NULL, "record callchains" },
	{ OPT_CALL_GRAPH, "call-graph", "MODE",
	  "record callchains by fp[,FRAMES] or dwarf[,BYTES]" },
	{ 'F', "freq", "HZ", "sample this many times a second, or max" },
	{ 'c', "count", "N", "sample every Nth event" },
	{ 'd', "data", NULL, "record data addresses" },
	{ 'k', "clockid", "CLOCK", "take times from this clock, such as monotonic" },
	{ OPT_PAYLOAD, "payload", "MAP=STRUCT", "the type of what programs send to MAP" },
	{ OPT_WEIGHT, "weight", "MAP=FIELD", "make that field of it the sample's period" },
	{ OPT_PRINTK, "printk", NULL, "show the lines of bpf_printk()" },
	{ 'o', "output", "FILE", "write there instead of perf.data; - for a pipe" },
	{ 'z', "compression-level", "[LEVEL]", "compress with zstd, at level 1 or 1 to 22" },
	{ OPT_MAX_SIZE, "max-size", "SIZE", "stop when the recording has this size, such as 100M" },
	{ 'm', "mmap-pages", "PAGES", "the size of each CPU's ring, in pages or as in 16M" },
	{ 'N', "no-buildid-cache", NULL, "copy nothing into the build-ID cache" },
	{ OPT_DRY_RUN, "dry-run", NULL, "check the events, and neither run nor record anything" },
	{ 'q', "quiet", NULL, "print only errors" },
	{ 'v', "verbose", NULL, "say more; twice for all of libbpf's log" },
};

struct record_args {
	struct record_opts opts;
	bool inherit;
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
	struct record_args *args = state;
	struct record_opts *opts = &args->opts;

	switch (id) {
	case 'p':
		return target_opts__add_ids(&opts->target.pids, value, err);
	case 't':
		return target_opts__add_ids(&opts->target.tids, value, err);
	case 'a':
		opts->target.all_cpus = true;
		return 0;
	case 'C':
		opts->target.cpu_list = value;
		return 0;
	case 'i':
	case OPT_INHERIT:
		args->inherit = id == OPT_INHERIT;
		opts->sampling.no_inherit = !args->inherit;
		return 0;
	case 'g':
		opts->sampling.call_graph = opts->sampling.call_graph ?: CALL_GRAPH_FP;
		return 0;
	case OPT_CALL_GRAPH:
		return sampling__parse_call_graph(&opts->sampling, value, err);
	case 'F':
		return opts->sampling.period ?
			       error__set(err, EINVAL, "cannot be used with -c") :
			       sampling__parse_frequency(&opts->sampling, value, err);
	case 'c':
		return opts->sampling.frequency ?
			       error__set(err, EINVAL, "cannot be used with -F") :
			       sampling__parse_period(&opts->sampling, value, err);
	case 'd':
		opts->sampling.addresses = true;
		return 0;
	case 'k':
		return sampling__parse_clock(&opts->sampling, value, err);
	case OPT_PAYLOAD:
		return terms__parse_pairs(&opts->payloads, value, "MAP=STRUCT", err);
	case OPT_WEIGHT:
		return terms__parse_pairs(&opts->weights, value, "MAP=FIELD", err);
	case OPT_PRINTK:
		opts->printk = true;
		return 0;
	case 'o':
		opts->output.path = value;
		return *value ? 0 : error__set(err, EINVAL, "the name is empty");
	case 'z':
		return parse_compression(value, &opts->output.compression, err);
	case OPT_MAX_SIZE:
		if (text__to_size(value, &opts->output.max_size))
			return 0;
		return error__set(err, EINVAL, "\"%s\" is not a whole size such as 100M", value);
	case 'm':
		return parse_ring_size(value, &opts->ring_size, err);
	case 'N':
		opts->no_buildid_cache = true;
		return 0;
	case OPT_DRY_RUN:
		opts->dry_run = true;
		return 0;
	case 'q':
		log__set_level(LOG_ERROR);
		return 0;
	case 'v':
		log__more_verbose();
		return 0;
	default:
		return event_options__take(id, value, &opts->events, &opts->compile, err);
	}
}

/* A shell stops a loop or a script only if the command really died of the signal. */
static int die_of(int number)
{
	sigset_t set;

	signal(number, SIG_DFL);
	sigemptyset(&set);
	sigaddset(&set, number);
	raise(number);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
	return 128 + number;
}

int cmd_record(int argc, char **argv)
{
	static const struct command_line cmd = { "record [OPTIONS] [--] [COMMAND [ARGS]]", options,
						 ARRAY_SIZE(options), take_option };
	struct record_args args = {
		.opts = { .output.path = PERF_DATA_DEFAULT, .cmdline = argv, .nr_cmdline = argc }
	};
	struct record_opts *opts = &args.opts;
	struct run_result result = {};
	int first = options__parse(&cmd, argc, argv, &args, &result.status);
	struct error err;

	if (first >= 0) {
		opts->workload = first < argc ? argv + first : NULL;
		/* As in perf, -t means those threads and no others. */
		opts->sampling.no_inherit |=
			opts->target.tids.nr && !opts->target.pids.nr && !args.inherit;
		if (opts->dry_run ? dry_run(opts, &err) : record__run(opts, &result, &err)) {
			error__print(&err);
			result.status = result.status ?: EXIT_FAILURE;
		}
	}
	event_specs__exit(&opts->events);
	compile_opts__exit(&opts->compile);
	terms__exit(&opts->payloads);
	terms__exit(&opts->weights);
	vec__exit(&opts->target.pids);
	vec__exit(&opts->target.tids);
	return result.signal ? die_of(result.signal) : result.status;
}
