/* SPDX-License-Identifier: GPL-2.0-only */
/* Code shared by record, trace and stat: their common options, and starting the run. */
#ifndef BUILTIN_RUN_OPTIONS_H
#define BUILTIN_RUN_OPTIONS_H

#include "builtin/event-options.h"
#include "builtin/table-options.h"
#include "util/run/record-opts.h"

enum {
	OPT_INHERIT = OPT_AFTER_EVENT_OPTIONS,
	OPT_TREE,
	OPT_OFF_CPU,
	OPT_PRINTK,
	OPT_AFTER_RUN_OPTIONS /* the first ID that is free for other options */
};

/* Rows for a command's table of options. */
// clang-format off
#define TARGET_OPTIONS(verb) \
	{ 'p', "pid", "PIDS", verb " these processes" }, \
	{ OPT_TREE, "tree", NULL, "with -p, include the existing children and their descendants" }, \
	{ 't', "tid", "TIDS", verb " these threads" }, \
	{ 'u', "uid", "USER", verb " the processes of this user" }, \
	{ 'G', "cgroup", "CGROUP", verb " the tasks of this cgroup" }, \
	{ 'a', "all-cpus", NULL, verb " every task" }, \
	{ 'C', "cpu", "CPUS", verb " every task on these CPUs" }, \
	{ 'i', "no-inherit", NULL, "do not follow new threads and children" }, \
	{ OPT_INHERIT, "inherit", NULL, "follow new threads and children even with -t" }

#define OFF_CPU_OPTION \
	{ OPT_OFF_CPU, "off-cpu", "[=MIN]", "show where threads block for at least MIN (default: 100us)" }

#define RATE_OPTIONS \
	{ 'F', "freq", "HZ", "take HZ samples a second; max is the kernel's limit" }, \
	{ 'c', "count", "N", "take a sample at every Nth event" }

#define MESSAGE_OPTIONS \
	{ OPT_PRINTK, "printk", NULL, "show the output of bpf_printk() on standard error" }, \
	{ 'q', "quiet", NULL, "print no messages except errors" }, \
	{ 'v', "verbose", NULL, "print more detail; -vv adds libbpf's log" }
// clang-format on

struct run_args {
	struct record_opts opts;
	bool inherit;
	bool dry_run;
};

int run_options__parse_count(const char *text, u32 *count, struct error *err);
/* Handles the options above and TABLE_OPTIONS. Passes the others to event_options__take(). */
int run_options__take(int id, const char *value, struct run_args *args, struct error *err);

/*
 * Parses the command line into @args, calls @check to validate the options as a whole and fill in
 * derived settings, and then starts the run. Returns the exit status.
 */
int run_options__run(const struct command_line *cmd, int argc, char **argv, struct run_args *args,
		     int (*check)(struct record_opts *opts, struct error *err));

#endif
