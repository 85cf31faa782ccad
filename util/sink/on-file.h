/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs the program of --on-file for each finished file, and never waits for it. */
#ifndef UTIL_SINK_ON_FILE_H
#define UTIL_SINK_ON_FILE_H

#include <sys/types.h>

#include "util/base/error.h"
#include "util/base/vec.h"

struct on_file {
	const char *program; /* or NULL, with which nothing is done */
	VEC(struct file_job) running;
};

/* Finds out before the run whether @program is there to be run. */
int on_file__check(const char *program, struct error *err);
/* What goes wrong gets a warning, here or once the program has ended. */
void on_file__run(struct on_file *on_file, const char *path);
void on_file__reap(struct on_file *on_file);
void on_file__exit(struct on_file *on_file);

#endif
