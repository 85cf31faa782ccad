/* SPDX-License-Identifier: GPL-2.0-only */
/* One table of options for each command, behind both getopt_long() and the text of -h. */
#ifndef BUILTIN_OPTIONS_H
#define BUILTIN_OPTIONS_H

#include "util/base/error.h"

/* The first ID for options that have no letter. */
#define OPT_LONG_ONLY 256

struct option_def {
	int id;		  /* its letter, or from OPT_LONG_ONLY up */
	const char *name; /* NULL for a letter alone */
	const char *arg;  /* what -h calls its value; in brackets if optional; NULL for none */
	const char *help;
};

struct command_line {
	const char *usage; /* what follows "perf bpf" */
	const struct option_def *options;
	size_t nr_options;
	/* Takes one option. The option's name is put in front of an error. */
	int (*take)(int id, const char *value, void *state, struct error *err);
	bool perf_has_more; /* stock perf's command of this name does the same job */
};

/*
 * Reads the options up to the first other word or "--", and returns the index of what follows.
 * Long options may be abbreviated. If the command should end instead, after -h or a mistake that
 * has been reported, returns -1 and sets *@status.
 */
int options__parse(const struct command_line *cmd, int argc, char **argv, void *state, int *status);

#endif
