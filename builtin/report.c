// SPDX-License-Identifier: GPL-2.0-only
/* perf bpf report: a recording's samples added up, as tables, folded stacks or a flame graph. */
#include "util/print/report.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "builtin/builtin.h"
#include "builtin/reading.h"
#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/put.h"
#include "util/print/flames.h"
#include "util/print/stats.h"

#define DEFAULT_SORT "comm,dso,sym"

enum {
	OPT_CHILDREN = OPT_READING_END,
	OPT_NO_CHILDREN,
	OPT_PERCENT_LIMIT,
	OPT_STDIO,
	OPT_STATS,
	OPT_FOLDED,
	OPT_FLAMEGRAPH,
};

static const struct option_def options[] = {
	INPUT_OPTIONS,
	{ 's', "sort", "KEY,...",
	  "comm, pid, tid, cpu, dso, sym, srcline, trace or a field (default: " DEFAULT_SORT ")" },
	{ 'n', "show-nr-samples", NULL, "add a column with the number of samples" },
	{ OPT_CHILDREN, "children", NULL, "count a sample for its callers too (default)" },
	{ OPT_NO_CHILDREN, "no-children", NULL, "count it only where it was taken" },
	{ 'g', "call-graph", "[WORD,...]",
	  "graph, flat, folded or none; a threshold; caller or callee" },
	{ 'G', "inverted", NULL, "the same as -g caller" },
	{ OPT_PERCENT_LIMIT, "percent-limit", "PERCENT", "leave out rows and branches below this" },
	{ 'q', "quiet", NULL, "leave out headings and warnings" },
	{ OPT_STDIO, "stdio", NULL, "print tables (default)" },
	{ OPT_STATS, "stats", NULL, "print the numbers of records and samples instead" },
	{ OPT_FOLDED, "folded", NULL, "print folded stacks instead" },
	{ OPT_FLAMEGRAPH, "flamegraph", "FILE.svg",
	  "draw a flame graph instead; - is standard output" },
	SAMPLE_OPTIONS,
};

struct report_command {
	struct reading reading;
	struct report_conf conf;
	char **argv;
	const char *sort;
	int form; /* OPT_STATS, OPT_FOLDED, OPT_FLAMEGRAPH or 0 */
	const char *svg_path;
	struct sort_keys keys;
	struct profile profile;
};

static int take_option(int id, const char *value, void *state, struct error *err)
{
	struct report_command *cmd = state;
	struct report_conf *conf = &cmd->conf;

	switch (id) {
	case 's':
		cmd->sort = value;
		break;
	case 'n':
		conf->show_samples = true;
		break;
	case OPT_CHILDREN:
	case OPT_NO_CHILDREN:
		conf->children = id == OPT_CHILDREN;
		break;
	case 'g':
		/* perf also takes this optional value from the next word. */
		if (!value && cmd->argv[optind] && cmd->argv[optind][0] != '-')
			value = cmd->argv[optind++];
		return callchain_conf__parse(&conf->callchain, value ?: "", err);
	case 'G':
		conf->callchain.order = ORDER_CALLER;
		break;
	case OPT_PERCENT_LIMIT:
		if (!percent__parse(value, &conf->percent_limit))
			return error__set(err, EINVAL, "'%s' is not a number from 0 to 100", value);
		conf->callchain.threshold = conf->percent_limit;
		break;
	case 'q':
		conf->quiet = true;
		log__set_level(LOG_ERROR);
		break;
	case OPT_STATS:
	case OPT_FOLDED:
	case OPT_FLAMEGRAPH:
		if (cmd->form && cmd->form != id)
			return error__set(err, EINVAL,
					  "give only one of --stats, --folded and --flamegraph");
		cmd->form = id;
		cmd->svg_path = value;
		break;
	default:
		return reading__take(&cmd->reading, id, value, err);
	}
	return 0;
}

static int write_svg(const struct flames *flames, const char *path, struct error *err)
{
	struct text_stream out = { .fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666),
				   .name = path };
	int ret;

	if (out.fd < 0)
		return error__sys(err, errno, "cannot create %s", path);
	ret = flames__print_svg(flames, &out, err) ?: text_stream__flush(&out, err);
	if (close(out.fd) && !ret)
		ret = error__sys(err, errno, "cannot write to %s", path);
	text_stream__exit(&out);
	return ret;
}

/* "--flamegraph perf.data" is an easy mistake, and must not cost a recording. */
static int check_svg_path(const char *path, struct error *err)
{
	int fd = file__open_regular(path);
	u64 magic = 0;
	bool is_recording =
		fd >= 0 && read(fd, &magic, sizeof(magic)) > 0 && magic == PERF_DATA_MAGIC;

	file__close(&fd);
	if (!is_recording)
		return 0;
	error__set(err, EEXIST, "--flamegraph: %s is a recording, and would be overwritten", path);
	return error__hint(err, "--flamegraph names the picture, and -i the recording");
}

static int print_flames(struct report_command *cmd, struct error *err)
{
	struct reading *reading = &cmd->reading;
	struct flames flames = {};
	int ret = flames__build(&flames, &cmd->profile, cmd->svg_path, err);

	if (!ret && !cmd->svg_path) {
		reading__start_printing(reading);
		ret = flames__print_folded(&flames, &reading->out, err);
	} else if (!ret && strcmp(cmd->svg_path, "-") == 0) {
		ret = flames__print_svg(&flames, &reading->out, err);
	} else if (!ret) {
		ret = write_svg(&flames, cmd->svg_path, err);
	}
	flames__exit(&flames);
	return ret;
}

static int print_tables(struct report_command *cmd, struct error *err)
{
	struct reading *reading = &cmd->reading;

	reading__start_printing(reading);
	if (!reading->header && !cmd->conf.quiet)
		put__text(
			&reading->out.buf,
			"# To display the perf.data header info, please use --header/--header-only options.\n#\n");
	return report__print(&cmd->profile, &cmd->conf, &reading->out, err);
}

static int print(void *state, struct error *err)
{
	struct report_command *cmd = state;
	struct reading *reading = &cmd->reading;

	reading->conf.progress = true;
	reading->conf.stacks.callchains =
		cmd->form || cmd->conf.children || cmd->conf.callchain.mode != CALLCHAIN_NONE;
	if ((cmd->svg_path && check_svg_path(cmd->svg_path, err)) ||
	    sort_keys__parse(&cmd->keys, cmd->sort, reading->reader, err) ||
	    reading__start_analysis(reading, err))
		return error__code(err);
	if (cmd->form == OPT_STATS) {
		reading->no_pager = true;
		reading__start_printing(reading);
		return stats__add(reading->analysis, &reading->out.buf, err);
	}
	if (profile__read(&cmd->profile, reading->analysis, &cmd->keys, err))
		return error__code(err);
	if (!cmd->profile.tallies.nr)
		pr_warning(reading->reader->nr_records[PERF_RECORD_SAMPLE] ?
				   "no sample in %s matches the options" :
				   "%s has no samples",
			   reading->reader->name);
	return cmd->form ? print_flames(cmd, err) : print_tables(cmd, err);
}

int cmd_report(int argc, char **argv)
{
	static const struct command_line line = {
		.usage = "report [OPTIONS]",
		.options = options,
		.nr_options = ARRAY_SIZE(options),
		.take = take_option,
		.perf_has_more = true,
	};
	struct report_command cmd = {
		.conf = { .children = true, .callchain.threshold = CALLCHAIN_THRESHOLD },
		.argv = argv,
		.sort = DEFAULT_SORT,
	};
	int status = reading__run(&cmd.reading, &line, argc, argv, print, &cmd);

	profile__exit(&cmd.profile);
	sort_keys__exit(&cmd.keys);
	return status;
}
