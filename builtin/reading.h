/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Code shared by the commands that read a recording: their common options, opening the input,
 * paging the output, and the final warnings and exit status.
 */
#ifndef BUILTIN_READING_H
#define BUILTIN_READING_H

#include "builtin/options.h"
#include "util/analyze/analysis.h"
#include "util/base/text-stream.h"

enum {
	OPT_PID = OPT_LONG_ONLY,
	OPT_TID,
	OPT_TIME,
	OPT_MAX_STACK,
	OPT_INLINE,
	OPT_NO_INLINE,
	OPT_KALLSYMS,
	OPT_SYMFS,
	OPT_HEADER,
	OPT_HEADER_ONLY,
	OPT_NO_PAGER,
	OPT_WEIGHT_FIELD,
	OPT_READING_END, /* the first ID that is free for a command's own options */
};

// clang-format off
#define INPUT_OPTIONS \
	{ 'i', "input", "FILE", "read FILE instead of perf.data; - is standard input" }, \
	{ 'f', "force", NULL, "read files even if another user owns them" }

#define FILTER_OPTIONS \
	{ 'c', "comms", "COMM,...", "select the samples of these commands" }, \
	{ 'd', "dsos", "DSO,...", "select the samples in these executables and libraries" }, \
	{ 'S', "symbols", "SYMBOL,...", "select the samples in these functions" }, \
	{ OPT_PID, "pid", "PID,...", "select the samples of these processes" }, \
	{ OPT_TID, "tid", "TID,...", "select the samples of these threads" }, \
	{ 'C', "cpu", "CPU,...", "select the samples on these CPUs, such as 0,2-3" }, \
	{ OPT_TIME, "time", "START,STOP", "select a time range, in seconds or as 10%-20% or 10%/2" }, \
	{ OPT_WEIGHT_FIELD, "weight", "FIELD", "use this field as each sample's period" }, \
	{ OPT_MAX_STACK, "max-stack", "N", "use only the innermost N frames of each callchain" }, \
	{ OPT_INLINE, "inline", NULL, "show inlined functions in DWARF stacks (default)" }, \
	{ OPT_NO_INLINE, "no-inline", NULL, "hide inlined functions in DWARF stacks" }, \
	{ OPT_KALLSYMS, "kallsyms", "FILE", "take kernel symbols from this copy of /proc/kallsyms" }, \
	{ OPT_SYMFS, "symfs", "DIR", "look for binaries and debug files below DIR" }

#define SAMPLE_OPTIONS \
	FILTER_OPTIONS, \
	{ OPT_HEADER, "header", NULL, "first print the header: machine, command line and events" }, \
	{ OPT_HEADER_ONLY, "header-only", NULL, "print only the header" }, \
	{ OPT_NO_PAGER, "no-pager", NULL, "do not use a pager" }
// clang-format on

struct reading {
	const char *input;
	bool header;
	bool header_only;
	bool no_pager;
	bool is_last; /* the process exits after this recording */
	struct analysis_conf conf;

	struct reader *reader;
	struct analysis *analysis;
	struct text_stream out;
	pid_t pager;
};

/*
 * Runs a command that reads one recording: parses its options, opens the recording, and calls
 * @print with @state. Then prints any errors and warnings, and returns the exit status. @reading
 * must be zero-initialized.
 */
int reading__run(struct reading *reading, const struct command_line *cmd, int argc, char **argv,
		 int (*print)(void *state, struct error *err), void *state);

/* The separate steps of reading__run(), for commands that read several recordings. */
void reading__init(struct reading *reading);
/* Opens the recording @reading->input, calls @print, closes it, and returns the exit status. */
int reading__read(struct reading *reading, int (*print)(void *state, struct error *err),
		  void *state);
void reading__exit(struct reading *reading);
/* Prints an error for an unexpected non-option argument, and returns the exit status. */
int reading__refuse_argument(const char *word);

/* Handles one of INPUT_OPTIONS or SAMPLE_OPTIONS, and ignores any other @id. */
int reading__take(struct reading *reading, int id, const char *value, struct error *err);

int reading__start_analysis(struct reading *reading, struct error *err);
/* Starts the pager. With --header, also adds the recording's header to @reading->out. */
void reading__start_printing(struct reading *reading);

#endif
