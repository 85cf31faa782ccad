/* SPDX-License-Identifier: GPL-2.0-only */
/* The options of every command that takes events: -e, what changes one, and how C is compiled. */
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
	OPT_AFTER_EVENT_OPTIONS /* the first ID for a command's own */
};

/* Rows for a command's table of options. */
// clang-format off
#define EVENT_OPTIONS \
	{ 'e', "event", "EVENT", "a probe, a BPF object, its C source or an ordinary event; may be repeated" }, \
	{ OPT_FILTER, "filter", "FILTER", "keep the hits of the -e before it whose fields match" }, \
	{ OPT_SLOWER_THAN, "slower-than", "TIME", "keep only the calls of that probe that take so long" }, \
	{ OPT_UNTIL, "until", "POINT", "time that probe up to this one, not to its return" }, \
	{ OPT_SET, "set", "NAME=VALUE", "set a global of the object before it" }, \
	{ OPT_ATTACH, "attach", "PROGRAM=TARGET", "run a program of that object there instead" }, \
	{ OPT_SKIP, "skip", "PROGRAM", "leave out a program of that object" }, \
	{ OPT_MAP_SIZE, "map-size", "NAME=ENTRIES", "size a map of that object" }, \
	{ OPT_TARGET_ONLY, "target-only", NULL, "run the programs of that object only for the target" }, \
	{ OPT_SKIP_MISSING, "skip-missing", NULL, "leave out programs whose target this kernel lacks" }, \
	{ OPT_CLANG_PATH, "clang-path", "PATH", "compile C source with this clang" }, \
	{ OPT_CLANG_OPT, "clang-opt", "OPTIONS", "give clang these options too" }, \
	{ OPT_VMLINUX, "vmlinux", "FILE", "take the running kernel's DWARF from this file" }
// clang-format on

/* Takes any of those, and -p, -q and -v, for which each command has its own words. */
int event_options__take(int id, const char *value, struct record_opts *opts, struct error *err);

#endif
