// SPDX-License-Identifier: GPL-2.0-only
/* perf bpf report: summarizes a recording as tables, histograms, folded stacks or a flame graph. */
#include "util/print/report.h"

#include <unistd.h>

#include "builtin/builtin.h"
#include "builtin/report-maps.h"
#include "util/annex/object.h"
#include "util/base/log.h"
#include "util/base/put.h"
#include "util/print/flames.h"
#include "util/print/out-file.h"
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
	OPT_HIST_FIELD,
	OPT_MAPS,
	OPT_EXTRACT,
};

static const struct option_def options[] = {
	INPUT_OPTIONS,
	{ 's', "sort", "KEY,...",
	  "sort keys: comm, pid, tid, cpu, dso, sym, srcline, trace or a field (default: " DEFAULT_SORT
	  ")" },
	{ 'n', "show-nr-samples", NULL, "add a column with the number of samples" },
	{ OPT_CHILDREN, "children", NULL, "count a sample for its callers too (default)" },
	{ OPT_NO_CHILDREN, "no-children", NULL,
	  "count a sample only for the function it was taken in" },
	{ 'g', "call-graph", "[WORD,...]",
	  "callchain style: graph, flat, folded or none; a minimum percentage; caller or callee" },
	{ 'G', "inverted", NULL, "start callchains at the outermost frame, like -g caller" },
	{ OPT_PERCENT_LIMIT, "percent-limit", "PERCENT",
	  "hide rows and branches below this percentage" },
	{ 'q', "quiet", NULL, "print no headings and no warnings" },
	{ OPT_STDIO, "stdio", NULL, "print tables (default)" },
	{ OPT_STATS, "stats", NULL, "print the number of records and samples of each type" },
	{ OPT_FOLDED, "folded", NULL, "print folded stacks, one per line" },
	{ OPT_FLAMEGRAPH, "flamegraph", "FILE.svg", "write a flame graph; - is standard output" },
	{ 'e', "event", "EVENT", "with --folded or --flamegraph: use only this event's samples" },
	{ OPT_HIST_FIELD, "hist", "FIELD", "print a histogram and percentiles of a field" },
	{ OPT_MAPS, "maps", NULL,
	  "print the stored BPF maps and globals; --sort and --hist then work as in stat" },
	TABLE_FORM_OPTIONS,
	{ OPT_EXTRACT, "extract", "DIR",
	  "write the stored BPF objects and their sources into DIR" },
	SAMPLE_OPTIONS,
};

struct report_command {
	struct reading reading;
	struct report_conf conf;
	char **argv;
	const char *sort;
	int form; /* OPT_STATS, OPT_FOLDED, OPT_FLAMEGRAPH, OPT_HIST_FIELD or 0 */
	const char *svg_path;
	const char *hist;
	const char *extract_dir;
	struct report_maps maps;
	struct quantity measured;
	struct sort_keys keys;
	struct profile profile;
};

static int take_option(int id, const char *value, void *state, struct error *err)
{
	struct report_command *cmd = state;
	struct report_conf *conf = &cmd->conf;

	if (report_maps__take(&cmd->maps,
			      id == OPT_HIST_FIELD ? OPT_HIST :
			      id == 's'		   ? OPT_SORT :
						     id,
			      value, err))
		return error__code(err);
	switch (id) {
	case 's':
		cmd->sort = value;
		break;
	case 'e':
		cmd->reading.conf.filter.event_name = value;
		break;
	case 'n':
		conf->show_samples = true;
		break;
	case OPT_CHILDREN:
	case OPT_NO_CHILDREN:
		conf->children = id == OPT_CHILDREN;
		break;
	case 'g':
		/* Like perf, accept the optional value as a separate argument: -g graph,2. */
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
	case OPT_TOP:
	case OPT_JSON:
		break;
	case OPT_MAPS:
		cmd->maps.opts.shown = true;
		break;
	case OPT_EXTRACT:
		cmd->extract_dir = value;
		break;
	case OPT_STATS:
	case OPT_FOLDED:
	case OPT_FLAMEGRAPH:
	case OPT_HIST_FIELD:
		if (cmd->form && cmd->form != id)
			return error__set(
				err, EINVAL,
				"give only one of --stats, --hist, --folded and --flamegraph");
		cmd->form = id;
		*(id == OPT_HIST_FIELD ? &cmd->hist : &cmd->svg_path) = value;
		break;
	default:
		return reading__take(&cmd->reading, id, value, err);
	}
	return 0;
}

static int check_svg_path(const char *path, struct error *err)
{
	if (!out_file__check(path, err))
		return 0;
	if (err->code == EEXIST)
		error__hint(err, "--flamegraph names the picture, and -i the recording");
	return error__prefix(err, "--flamegraph");
}

static int print_flames(struct report_command *cmd, struct error *err)
{
	struct reading *reading = &cmd->reading;
	struct flames flames = { .kinds = cmd->svg_path };
	int ret = flames__build(&flames, &cmd->profile, err);

	if (!ret && cmd->svg_path) {
		ret = flames__write_svg(&flames, cmd->svg_path, err);
	} else if (!ret) {
		reading__start_printing(reading);
		ret = flames__print_folded(&flames, &reading->out, err);
	}
	flames__exit(&flames);
	return ret;
}

static int print_tables(struct report_command *cmd, struct error *err)
{
	struct reading *reading = &cmd->reading;

	reading__start_printing(reading);
	if (cmd->hist)
		return report__print_histograms(&cmd->profile, &cmd->conf, &reading->out, err);
	if (!reading->header && !cmd->conf.quiet)
		put__text(
			&reading->out.buf,
			"# To display the perf.data header info, please use --header/--header-only options.\n#\n");
	return report__print(&cmd->profile, &cmd->conf, &reading->out, err);
}

/* --hist has no default sort keys, so without --sort it prints one histogram for each event. */
static int choose_rows(struct report_command *cmd, struct error *err)
{
	const struct reader *reader = cmd->reading.reader;

	if (cmd->hist && quantity__init(&cmd->measured, cmd->hist, &reader->events, err))
		return error__prefix(err, "--hist");
	cmd->profile.measured = cmd->hist ? &cmd->measured : NULL;
	if (cmd->hist && !cmd->sort)
		return 0;
	return sort_keys__parse(&cmd->keys, cmd->sort ?: DEFAULT_SORT, reader, err);
}

static int print(void *state, struct error *err)
{
	struct report_command *cmd = state;
	struct reading *reading = &cmd->reading;

	reading->conf.progress = true;
	if (cmd->extract_dir && (cmd->form || cmd->maps.opts.shown))
		return error__set(err, EINVAL, "--extract goes with no other form of report");
	if (cmd->maps.opts.shown && cmd->form == OPT_STATS)
		return error__set(err, EINVAL, "give only one of --maps and --stats");
	if (reading->conf.filter.event_name &&
	    (cmd->maps.opts.shown || (cmd->form != OPT_FOLDED && cmd->form != OPT_FLAMEGRAPH)))
		return error__set(err, EINVAL,
				  "--event goes with --folded or --flamegraph, without --maps");
	cmd->maps.opts.folded = cmd->form == OPT_FOLDED;
	cmd->maps.opts.flamegraph = cmd->svg_path;
	if (cmd->maps.opts.shown)
		return report_maps__print(&cmd->maps, reading, err);
	if (cmd->maps.opts.top || cmd->maps.opts.json)
		return error__set(err, EINVAL, "--top and --json need --maps");
	if (cmd->extract_dir)
		return stored_objects__extract(reading->reader, cmd->extract_dir, err);
	reading->conf.stacks.callchains =
		!cmd->hist &&
		(cmd->form || cmd->conf.children || cmd->conf.callchain.mode != CALLCHAIN_NONE);
	if ((cmd->svg_path && check_svg_path(cmd->svg_path, err)) || choose_rows(cmd, err) ||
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
	return cmd->form && !cmd->hist ? print_flames(cmd, err) : print_tables(cmd, err);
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
	};
	int status = reading__run(&cmd.reading, &line, argc, argv, print, &cmd);

	profile__exit(&cmd.profile);
	sort_keys__exit(&cmd.keys);
	report_maps__exit(&cmd.maps);
	quantity__exit(&cmd.measured);
	return status;
}
