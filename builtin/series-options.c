// SPDX-License-Identifier: GPL-2.0-only
#include "builtin/series-options.h"

#include <ctype.h>

#include "util/base/text.h"
#include "util/sink/on-file.h"

/* 1000 days: long enough for any run, and far from overflowing 64-bit nanoseconds. */
#define TIME_MAX (1000 * 86400 * NSEC_PER_SEC)
/*
 * With --overwrite, -m sets the size of the window. An -m up to this size leaves the kernel's ring
 * buffers at their default size, so that they can still hold a burst of samples and its trigger.
 */
#define RING_SIZE_LEAST (4 * MiB)

/* Like text__to_duration(), but also accepts perf's suffixes m, h and d: minutes, hours, days. */
static bool read_time(const char *text, u64 *ns)
{
	static const char units[] = "mhd";
	static const u32 seconds[] = { 60, 3600, 86400 };
	const size_t len = strlen(text);
	const char *unit = len ? strchr(units, text[len - 1]) : NULL;
	char *in_seconds = unit ? text__printf("%.*ss", (int)len - 1, text) : NULL;
	bool ok = text__to_duration(in_seconds ?: text, ns) && *ns <= TIME_MAX;

	if (unit)
		ok = ok && in_seconds && !isalpha((u8)text[len - 2]) &&
		     !__builtin_mul_overflow(*ns, seconds[unit - units], ns);
	free(in_seconds);
	return ok && *ns <= TIME_MAX;
}

/* As in perf, 10m is ten minutes and 10M ten megabytes. */
static int parse_switch(const char *text, struct series_opts *series, struct error *err)
{
	u64 number;

	if (!text || strcmp(text, "signal") == 0)
		return 0;
	if (read_time(text, &number) && number) {
		series->interval = number;
		return 0;
	}
	if (text__to_size(text, &number) && number && !text__to_u64(text, &(u64){ 0 }) &&
	    !text__ends_with(text, "m")) {
		series->size = number;
		return 0;
	}
	return error__set(
		err, EINVAL,
		"\"%s\" is none of signal, a size such as 100M and a time such as 30s, 10m, 1h or 1d",
		text);
}

static int add_switch_events(struct record_opts *opts, const char *text, struct error *err)
{
	const size_t before = opts->events.nr;

	if (event_specs__parse(&opts->events, text, err))
		return error__code(err);
	for (size_t i = before; i < opts->events.nr; i++)
		opts->events.items[i].triggers = true;
	opts->nr_switch_events += opts->events.nr - before;
	return 0;
}

int series_options__take(int id, const char *value, struct run_args *args, struct error *err)
{
	struct record_opts *opts = &args->opts;
	struct series_opts *series = &opts->sink.series;

	switch (id) {
	case OPT_OVERWRITE:
		opts->sampling.overwrite = true;
		return 0;
	case OPT_TRIGGER:
		if (!opts->events.nr)
			return error__set(err, EINVAL,
					  "must follow the -e of the event that triggers");
		opts->events.items[opts->events.nr - 1].triggers = true;
		return 0;
	case OPT_SWITCH_OUTPUT_EVENT:
		return add_switch_events(opts, value, err);
	case OPT_AFTER:
		if (read_time(value, &series->after))
			return 0;
		return error__set(err, EINVAL, "\"%s\" is not a time such as 500ms or 2s", value);
	case OPT_MAX_DUMPS:
		return run_options__parse_count(value, &series->max_dumps, err);
	case OPT_SWITCH_OUTPUT:
		opts->sink.ops = &series_sink;
		return parse_switch(value, series, err);
	case OPT_SWITCH_MAX_FILES:
		return run_options__parse_count(value, &series->max_files, err);
	case OPT_ON_FILE:
		opts->sink.on_file = value;
		return on_file__check(value, err);
	default:
		return record_options__take(id, value, args, err);
	}
}

static int refuse_without_series(const struct series_opts *series, struct error *err)
{
	if (!series->after && !series->max_dumps && !series->max_files)
		return 0;
	return error__set(err, EINVAL, "%s needs --overwrite, --trigger or --switch-output",
			  series->after	    ? "--after" :
			  series->max_dumps ? "--max-dumps" :
					      "--switch-max-files");
}

int series_options__finish(struct record_opts *opts, struct error *err)
{
	bool many_files = opts->sink.ops == &series_sink;

	vec__for_each(spec, &opts->events)
		many_files |= spec->triggers;
	if (record_opts__overwrites(opts)) {
		many_files = true;
		opts->sink.series.window_size = opts->ring_size;
		opts->ring_size = opts->ring_size > RING_SIZE_LEAST ? opts->ring_size : 0;
	}
	if (!many_files)
		return refuse_without_series(&opts->sink.series, err);
	opts->sink.ops = &series_sink;
	if (!opts->sink.file.max_size)
		return 0;
	error__set(err, EINVAL, "--max-size is for a run that makes one file");
	return error__hint(err, "--switch-max-files and --max-dumps bound the number of files");
}
