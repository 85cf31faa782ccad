/* SPDX-License-Identifier: GPL-2.0-only */
/* record's options for a run that makes many files: the flight recorder, and rotation. */
#ifndef BUILTIN_SERIES_OPTIONS_H
#define BUILTIN_SERIES_OPTIONS_H

#include "builtin/record-options.h"

enum {
	OPT_OVERWRITE = OPT_AFTER_RECORD_OPTIONS,
	OPT_TRIGGER,
	OPT_SWITCH_OUTPUT_EVENT,
	OPT_AFTER,
	OPT_MAX_DUMPS,
	OPT_SWITCH_OUTPUT,
	OPT_SWITCH_MAX_FILES,
	OPT_ON_FILE,
	OPT_AFTER_SERIES_OPTIONS /* the first ID for a command's own */
};

/* Rows for a command's table of options. */
// clang-format off
#define SERIES_OPTIONS \
	{ OPT_OVERWRITE, "overwrite", NULL, "keep the newest samples in memory, and write them only in a dump" }, \
	{ OPT_TRIGGER, "trigger", NULL, "dump whenever the -e before it keeps a sample" }, \
	{ OPT_SWITCH_OUTPUT_EVENT, "switch-output-event", "EVENT", "add EVENT as such a trigger" }, \
	{ OPT_AFTER, "after", "TIME", "record this much longer before each dump, such as 500ms" }, \
	{ OPT_MAX_DUMPS, "max-dumps", "N", "stop after N dumps" }, \
	{ OPT_SWITCH_OUTPUT, "switch-output", "[WHEN]", "start a new file on SIGUSR2, and at =SIZE or each =TIME" }, \
	{ OPT_SWITCH_MAX_FILES, "switch-max-files", "N", "keep only the last N dumps or parts" }, \
	{ OPT_ON_FILE, "on-file", "PROGRAM", "run PROGRAM with the name of each finished file" }
// clang-format on

/* Takes any of those, and all that record_options__take() does. */
int series_options__take(int id, const char *value, struct run_args *args, struct error *err);
/* Checks them together, and chooses the sink that they need. */
int series_options__finish(struct record_opts *opts, struct error *err);

#endif
