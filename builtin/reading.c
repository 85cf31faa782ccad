// SPDX-License-Identifier: GPL-2.0-only
#include "builtin/reading.h"

#include <malloc.h>
#include <sys/stat.h>
#include <unistd.h>

#include "builtin/builtin.h"
#include "builtin/pager.h"
#include "util/base/text.h"
#include "util/print/header.h"

static int take_symfs(struct symbol_conf *conf, const char *path, struct error *err)
{
	struct stat st;

	if (stat(path, &st))
		return error__sys(err, errno, "cannot use %s", path);
	if (!S_ISDIR(st.st_mode))
		return error__set(err, ENOTDIR, "%s is not a folder", path);
	conf->symfs = path;
	return 0;
}

int reading__take(struct reading *reading, int id, const char *value, struct error *err)
{
	struct analysis_conf *conf = &reading->conf;
	u64 number;

	switch (id) {
	case 'i':
		reading->input = value;
		break;
	case 'f':
		conf->symbols.force = true;
		break;
	case 'c':
		return filter__add_names(&conf->filter, &conf->filter.comms, value, err);
	case 'd':
		return filter__add_names(&conf->filter, &conf->filter.dsos, value, err);
	case 'S':
		return filter__add_names(&conf->filter, &conf->filter.symbols, value, err);
	case OPT_WEIGHT_FIELD:
		conf->weight = value;
		break;
	case OPT_PID:
		return filter__add_numbers(&conf->filter.pids, value, err);
	case OPT_TID:
		return filter__add_numbers(&conf->filter.tids, value, err);
	case 'C':
		return filter__add_numbers(&conf->filter.cpus, value, err);
	case OPT_TIME:
		return filter__add_times(&conf->filter, value, err);
	case OPT_MAX_STACK:
		if (!text__to_u64(value, &number))
			return error__set(err, EINVAL, "'%s' is not a number of frames", value);
		conf->stacks.max_depth = min_t(u64, number, UINT32_MAX);
		break;
	case OPT_INLINE:
	case OPT_NO_INLINE:
		conf->stacks.inlines = id == OPT_INLINE;
		break;
	case OPT_KALLSYMS:
		conf->symbols.kallsyms = value;
		break;
	case OPT_SYMFS:
		return take_symfs(&conf->symbols, value, err);
	case OPT_HEADER:
	case OPT_HEADER_ONLY:
		reading->header = true;
		reading->header_only |= id == OPT_HEADER_ONLY;
		break;
	case OPT_NO_PAGER:
		reading->no_pager = true;
		break;
	}
	return 0;
}

int reading__start_analysis(struct reading *reading, struct error *err)
{
	return analysis__new(&reading->analysis, reading->reader, &reading->conf, err);
}

void reading__start_printing(struct reading *reading)
{
	const char *term = getenv("TERM"), *no_colour = getenv("NO_COLOR");

	reading->out.colour = isatty(STDOUT_FILENO) && term && strcmp(term, "dumb") != 0 &&
			      !(no_colour && *no_colour);
	if (!reading->no_pager)
		reading->pager = pager__start();
	if (reading->header)
		header__add(reading->reader, &reading->out.buf);
}

/* As in perf, the default input is standard input if that is a pipe, and otherwise perf.data. */
static int open_input(struct reading *reading, struct error *err)
{
	struct stat st;
	bool piped = !reading->input && !fstat(STDIN_FILENO, &st) && S_ISFIFO(st.st_mode);
	const char *path = reading->input ?: piped ? "-" : PERF_DATA_DEFAULT;
	int ret = reader__open(&reading->reader, path, reading->conf.symbols.force, err);

	if (ret && piped && !err->hint[0])
		error__hint(err, "a pipe on standard input is read unless -i names a file");
	return ret;
}

static int finish(struct reading *reading, int ret, struct error *err)
{
	struct reader *reader = reading->reader;

	ret = ret ?: text_stream__flush(&reading->out, err);
	if (reading->analysis && !ret)
		analysis__warn(reading->analysis);
	/* exit() frees the many small parts far sooner. A sanitizer would take them for leaks. */
	if (reading->is_last && !SANITIZED)
		analysis__stop(reading->analysis);
	else
		analysis__free(reading->analysis);
	if (ret == -EPIPE)
		return EXIT_SUCCESS;
	if (ret)
		error__print(err);
	if (reader && reader->input.damage.code) {
		ret = error__prefix(&reader->input.damage, "%s", reader->name);
		error__print(&reader->input.damage);
	}
	return ret ? EXIT_FAILURE : EXIT_SUCCESS;
}

int reading__refuse_argument(const char *word)
{
	struct error err;

	error__set(&err, EINVAL, "unexpected argument '%s'", word);
	error__hint(&err, "-i names the recording");
	error__print(&err);
	return EXIT_USAGE;
}

void reading__init(struct reading *reading)
{
	reading->conf = ANALYSIS_CONF_DEFAULT;
	reading->out = TEXT_STREAM_STDOUT;
	/*
	 * libelf and libdw allocate and free much. Reuse large buffers rather than fault new ones
	 * in, and do without fast bins, which each large allocation would have to merge.
	 */
	mallopt(M_MMAP_THRESHOLD, 32 * MiB);
	mallopt(M_TOP_PAD, 16 * MiB);
	mallopt(M_MXFAST, 0);
}

int reading__read(struct reading *reading, int (*print)(void *state, struct error *err),
		  void *state)
{
	struct error err;
	int ret = open_input(reading, &err), status;

	if (!ret && reading->header_only)
		reading__start_printing(reading);
	else if (!ret)
		ret = print(state, &err);
	status = finish(reading, ret, &err);
	reader__close(reading->reader);
	reading->reader = NULL;
	reading->analysis = NULL;
	return status;
}

void reading__exit(struct reading *reading)
{
	filter__exit(&reading->conf.filter);
	text_stream__exit(&reading->out);
	pager__wait(reading->pager);
}

int reading__run(struct reading *reading, const struct command_line *cmd, int argc, char **argv,
		 int (*print)(void *state, struct error *err), void *state)
{
	int status, next;

	reading__init(reading);
	reading->is_last = true;
	next = options__parse(cmd, argc, argv, state, &status);
	if (next == argc)
		status = reading__read(reading, print, state);
	else if (next >= 0)
		status = reading__refuse_argument(argv[next]);
	reading__exit(reading);
	return status;
}
