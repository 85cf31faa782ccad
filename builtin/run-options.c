// SPDX-License-Identifier: GPL-2.0-only
#include "builtin/run-options.h"

#include <signal.h>
#include <string.h>

#include "builtin/builtin.h"
#include "util/base/text.h"
#include "util/run/check.h"
#include "util/run/supervisor.h"

int run_options__parse_count(const char *text, u32 *count, struct error *err)
{
	u64 number;

	if (!text__to_u64(text, &number) || !number || number > INT32_MAX)
		return error__set(err, EINVAL, "\"%s\" is not a whole number from 1 to %d", text,
				  INT32_MAX);
	*count = number;
	return 0;
}

int run_options__take(int id, const char *value, struct run_args *args, struct error *err)
{
	struct record_opts *opts = &args->opts;

	switch (id) {
	case 't':
		return target_opts__add_ids(&opts->target.tids, value, err);
	case OPT_TREE:
		opts->target.tree = true;
		return 0;
	case 'u':
		opts->target.user = value;
		return *value ? 0 : error__set(err, EINVAL, "the name is empty");
	case 'G':
		if (opts->target.cgroup || strchr(value, ','))
			return error__set(err, EINVAL,
					  "a run has one cgroup, which is that of all its events");
		opts->target.cgroup = value;
		return *value ? 0 : error__set(err, EINVAL, "the name is empty");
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
	case 'F':
		return opts->sampling.period ?
			       error__set(err, EINVAL, "cannot be used with -c") :
			       sampling__parse_frequency(&opts->sampling, value, err);
	case 'c':
		return opts->sampling.frequency ?
			       error__set(err, EINVAL, "cannot be used with -F") :
			       sampling__parse_period(&opts->sampling, value, err);
	case OPT_OFF_CPU:
		opts->off_cpu = (struct off_cpu_opts){ true, OFF_CPU_DEFAULT_LEAST };
		if (!value || text__to_duration(value, &opts->off_cpu.least))
			return 0;
		return error__set(err, EINVAL,
				  "\"%s\" is not a time in ns, us, ms or s, such as 5ms", value);
	case OPT_SORT ... OPT_JSON:
		return table_options__take(id, value, &opts->tables, err);
	case OPT_PRINTK:
		opts->printk = true;
		return 0;
	default:
		return event_options__take(id, value, opts, err);
	}
}

/* The value is optional, so "--off-cpu 5ms" would run 5ms as the command. Catch that mistake. */
static int check_off_cpu(const struct record_opts *opts, struct error *err)
{
	u64 least;

	if (!opts->off_cpu.wanted || !opts->workload || !text__to_duration(*opts->workload, &least))
		return 0;
	error__set(err, EINVAL, "%s stands where the command should", *opts->workload);
	return error__hint(err, "write --off-cpu=%s", *opts->workload);
}

/*
 * Kills this process with signal @number. A shell aborts a loop or a script on Ctrl-C only if the
 * command died of the signal, not if it exited with 128 + @number.
 */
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

int run_options__run(const struct command_line *cmd, int argc, char **argv, struct run_args *args,
		     int (*check)(struct record_opts *opts, struct error *err))
{
	struct record_opts *opts = &args->opts;
	struct run_result result = {};
	int first = options__parse(cmd, argc, argv, args, &result.status);
	struct error err;

	if (first >= 0) {
		opts->workload = first < argc ? argv + first : NULL;
		/* As in perf, -t without -p implies --no-inherit. */
		opts->sampling.no_inherit |=
			opts->target.tids.nr && !opts->target.pids.nr && !args->inherit;
		opts->target.no_inherit = opts->sampling.no_inherit;
		if (check_off_cpu(opts, &err) || check(opts, &err)) {
			error__print(&err);
			result.status = EXIT_USAGE;
		} else if (args->dry_run ? check__run(opts, &err) :
					   record__run(opts, &result, &err)) {
			error__print(&err);
			result.status = result.status ?: EXIT_FAILURE;
		}
	}
	record_opts__exit(opts);
	return result.signal ? die_of(result.signal) : result.status;
}
