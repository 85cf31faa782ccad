// SPDX-License-Identifier: GPL-2.0-only
#include "builtin/record-options.h"

#include <unistd.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/data/compress.h"

/* libperf stores the size of a ring buffer in an int. */
#define RING_SIZE_MAX GiB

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

int record_options__take(int id, const char *value, struct run_args *args, struct error *err)
{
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
