/* SPDX-License-Identifier: GPL-2.0-only */
/* Option parsing. Each command has one table, which drives both getopt_long() and the -h text. */
#ifndef BUILTIN_OPTIONS_H
#define BUILTIN_OPTIONS_H

#include "util/base/error.h"

/* The first ID for options that have no short form. */
#define OPT_LONG_ONLY 256

struct option_def {
	int id;		  /* the short option's letter, or a number from OPT_LONG_ONLY up */
	const char *name; /* the long option, or NULL if there is only a short one */
	const char *arg;  /* the value's name in -h, in brackets if optional; NULL for a flag */
	const char *help;
};

struct command_line {
	const char *usage; /* the usage line, without "perf bpf " */
	const struct option_def *options;
	size_t nr_options;
	/* Handles one option. If it fails, the parser prefixes the error with the option's name. */
	int (*take)(int id, const char *value, void *state, struct error *err);
	bool perf_has_more; /* after an unknown option, suggest stock perf's command of this name */
};

/*
 * Parses options up to the first non-option argument or "--", and returns the index in @argv of the
 * first remaining argument. Long options may be abbreviated.
 *
 * After printing the help for -h, or an error for a wrong option, it returns -1 instead. The
 * command should then exit with *@status.
 */
int options__parse(const struct command_line *cmd, int argc, char **argv, void *state, int *status);

#endif
