/* SPDX-License-Identifier: GPL-2.0-only */
/* What record and stat share: the options for the events, the target and the maps, and the run. */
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
	OPT_AFTER_RUN_OPTIONS /* the first ID for a command's own */
};

/* Rows for a command's table of options. */
// clang-format off
#define TARGET_OPTIONS(verb) \
	{ 'p', "pid", "PIDS", verb " these processes" }, \
	{ OPT_TREE, "tree", NULL, "and the children that they have already" }, \
	{ 't', "tid", "TIDS", verb " these threads" }, \
	{ 'u', "uid", "USER", verb " the processes of this user" }, \
	{ 'G', "cgroup", "CGROUP", verb " the tasks of this cgroup" }, \
	{ 'a', "all-cpus", NULL, verb " every task" }, \
	{ 'C', "cpu", "CPUS", verb " every task on these CPUs" }, \
	{ 'i', "no-inherit", NULL, "leave out new threads and children" }, \
	{ OPT_INHERIT, "inherit", NULL, "include them even with -t" }

#define OFF_CPU_OPTION \
	{ OPT_OFF_CPU, "off-cpu", "[MIN]", "add the times that threads are blocked, from 100us or from =MIN" }

#define RATE_OPTIONS \
	{ 'F', "freq", "HZ", "sample this many times a second, or max" }, \
	{ 'c', "count", "N", "sample every Nth event" }

#define MESSAGE_OPTIONS \
	{ OPT_PRINTK, "printk", NULL, "show the lines of bpf_printk()" }, \
	{ 'q', "quiet", NULL, "print no messages but errors" }, \
	{ 'v', "verbose", NULL, "say more; twice for all of libbpf's log" }
// clang-format on

struct run_args {
	struct record_opts opts;
	bool inherit;
	bool dry_run;
};

int run_options__parse_count(const char *text, u32 *count, struct error *err);
/* Takes any of those, and of EVENT_OPTIONS. */
int run_options__take(int id, const char *value, struct run_args *args, struct error *err);

/*
 * Reads the command line into @args, has @check look at all of it and complete it, and does the
 * run. Returns the exit status.
 */
int run_options__run(const struct command_line *cmd, int argc, char **argv, struct run_args *args,
		     int (*check)(struct record_opts *opts, struct error *err));

#endif
