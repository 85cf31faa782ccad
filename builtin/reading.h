/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the commands that read a recording share: options, the opening,
 * the output and the ending.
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
	OPT_READING_END, /* the first ID for a command's own */
};

// clang-format off
#define INPUT_OPTIONS \
	{ 'i', "input", "FILE", "the recording (default: perf.data); - is standard input" }, \
	{ 'f', "force", NULL, "read files that belong to other users" }

#define FILTER_OPTIONS \
	{ 'c', "comms", "COMM,...", "only samples of these commands" }, \
	{ 'd', "dsos", "DSO,...", "only samples in these programs and libraries" }, \
	{ 'S', "symbols", "SYMBOL,...", "only samples in these functions" }, \
	{ OPT_PID, "pid", "PID,...", "only samples of these processes" }, \
	{ OPT_TID, "tid", "TID,...", "only samples of these threads" }, \
	{ 'C', "cpu", "CPU,...", "only samples on these CPUs, such as 0,2-3" }, \
	{ OPT_TIME, "time", "START,STOP", "only samples in this time; also 10%-20% or 10%/2" }, \
	{ OPT_WEIGHT_FIELD, "weight", "FIELD", "take this field for each sample's period" }, \
	{ OPT_MAX_STACK, "max-stack", "N", "the most frames to take from a callchain (default: all)" }, \
	{ OPT_INLINE, "inline", NULL, "show inlined functions in DWARF stacks (default)" }, \
	{ OPT_NO_INLINE, "no-inline", NULL, "leave them out" }, \
	{ OPT_KALLSYMS, "kallsyms", "FILE", "take kernel symbols from this copy of /proc/kallsyms" }, \
	{ OPT_SYMFS, "symfs", "DIR", "look for binaries and debug files below this folder" }

#define SAMPLE_OPTIONS \
	FILTER_OPTIONS, \
	{ OPT_HEADER, "header", NULL, "first show what the recording says of itself" }, \
	{ OPT_HEADER_ONLY, "header-only", NULL, "show only that" }, \
	{ OPT_NO_PAGER, "no-pager", NULL, "write straight to the terminal" }
// clang-format on

struct reading {
	const char *input;
	bool header;
	bool header_only;
	bool no_pager;
	struct analysis_conf conf;

	struct reader *reader;
	struct analysis *analysis;
	struct text_stream out;
	pid_t pager;
};

/*
 * Runs a command: reads its options, opens the recording, and calls @print with @state. Then it
 * reports what went wrong or is missing, and returns the exit status. @reading must be zeroes.
 */
int reading__run(struct reading *reading, const struct command_line *cmd, int argc, char **argv,
		 int (*print)(void *state, struct error *err), void *state);

/* The steps of that, for a command that reads several recordings. */
void reading__init(struct reading *reading);
/* Reads the one in @reading->input, and returns the exit status. */
int reading__read(struct reading *reading, int (*print)(void *state, struct error *err),
		  void *state);
void reading__exit(struct reading *reading);
/* Reports a word on the command line that is no option, and returns the exit status. */
int reading__refuse_argument(const char *word);

/* Takes one of INPUT_OPTIONS or SAMPLE_OPTIONS. */
int reading__take(struct reading *reading, int id, const char *value, struct error *err);

int reading__start_analysis(struct reading *reading, struct error *err);
/* Starts the pager, and adds the header if it is wanted. */
void reading__start_printing(struct reading *reading);

#endif
