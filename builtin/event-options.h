/* SPDX-License-Identifier: GPL-2.0-only */
/* The options of every command that takes -e: choosing events, configuring objects, compiling C. */
#ifndef BUILTIN_EVENT_OPTIONS_H
#define BUILTIN_EVENT_OPTIONS_H

#include "builtin/options.h"
#include "util/run/record-opts.h"

enum {
	OPT_FILTER = OPT_LONG_ONLY,
	OPT_SLOWER_THAN,
	OPT_UNTIL,
	OPT_SET,
	OPT_ATTACH,
	OPT_SKIP,
	OPT_MAP_SIZE,
	OPT_TARGET_ONLY,
	OPT_SKIP_MISSING,
	OPT_CLANG_PATH,
	OPT_CLANG_OPT,
	OPT_VMLINUX,
	OPT_AFTER_EVENT_OPTIONS /* the first ID that is free for other options */
};

/* Rows for a command's table of options. */
// clang-format off
#define EVENT_OPTIONS \
	{ 'e', "event", "EVENT", "add a probe, a BPF object, a C file or a perf event" }, \
	{ OPT_FILTER, "filter", "FILTER", "keep only the hits of the preceding -e that match FILTER" }, \
	{ OPT_SLOWER_THAN, "slower-than", "TIME", "keep only the preceding -e's calls that take at least TIME" }, \
	{ OPT_UNTIL, "until", "POINT", "time the preceding -e up to POINT, not to its return" }, \
	{ OPT_SET, "set", "NAME=VALUE", "set a global variable of the preceding object" }, \
	{ OPT_ATTACH, "attach", "PROGRAM=TARGET", "attach a program of the preceding object to TARGET" }, \
	{ OPT_SKIP, "skip", "PROGRAM", "do not load this program of the preceding object" }, \
	{ OPT_MAP_SIZE, "map-size", "NAME=ENTRIES", "set max_entries of a map of the preceding object" }, \
	{ OPT_TARGET_ONLY, "target-only", NULL, "run the preceding object only for the target's tasks" }, \
	{ OPT_SKIP_MISSING, "skip-missing", NULL, "skip programs that have nowhere to attach in this kernel" }, \
	{ OPT_CLANG_PATH, "clang-path", "PATH", "compile C source with this clang" }, \
	{ OPT_CLANG_OPT, "clang-opt", "OPTIONS", "pass these extra options to clang" }, \
	{ OPT_VMLINUX, "vmlinux", "FILE", "read the running kernel's DWARF from FILE" }
// clang-format on

/*
 * Handles one of EVENT_OPTIONS, or -p, -q or -v. Those three are not in the macro because their
 * help texts differ between commands.
 */
int event_options__take(int id, const char *value, struct record_opts *opts, struct error *err);

#endif
