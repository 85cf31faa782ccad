/* SPDX-License-Identifier: GPL-2.0-only */
/* record's options for a run that writes many files: the flight recorder and file rotation. */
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
	OPT_AFTER_SERIES_OPTIONS /* the first ID that is free for other options */
};

/* Rows for a command's table of options. */
// clang-format off
#define SERIES_OPTIONS \
	{ OPT_OVERWRITE, "overwrite", NULL, "keep the newest samples in memory; SIGUSR2 dumps them" }, \
	{ OPT_TRIGGER, "trigger", NULL, "dump or rotate whenever the preceding -e keeps a sample" }, \
	{ OPT_SWITCH_OUTPUT_EVENT, "switch-output-event", "EVENT", "add EVENT, and make it a trigger" }, \
	{ OPT_AFTER, "after", "TIME", "keep recording for TIME after each trigger, such as 500ms" }, \
	{ OPT_MAX_DUMPS, "max-dumps", "N", "stop after N dumps or rotated files" }, \
	{ OPT_SWITCH_OUTPUT, "switch-output", "[=WHEN]", "start a new file on SIGUSR2, and at a size (100M) or interval (10m)" }, \
	{ OPT_SWITCH_MAX_FILES, "switch-max-files", "N", "keep only the last N dumps or rotated files" }, \
	{ OPT_ON_FILE, "on-file", "PROGRAM", "run PROGRAM on each finished file" }
// clang-format on

/* Handles SERIES_OPTIONS. Passes other options to record_options__take(). */
int series_options__take(int id, const char *value, struct run_args *args, struct error *err);
/* Validates these options as a whole, and selects series_sink if the run writes many files. */
int series_options__finish(struct record_opts *opts, struct error *err);

#endif
