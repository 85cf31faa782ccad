/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs the program of --on-file for each finished file, and never waits for it. */
#ifndef UTIL_SINK_ON_FILE_H
#define UTIL_SINK_ON_FILE_H

#include <sys/types.h>

#include "util/base/error.h"
#include "util/base/vec.h"

struct on_file {
	const char *program; /* NULL without --on-file, and the functions then do nothing */
	VEC(struct file_job) running;
};

/* Checks, before the run, that @program exists and is executable. */
int on_file__check(const char *program, struct error *err);
/* Starts the program on @path. A failure prints a warning, here or when the program is reaped. */
void on_file__run(struct on_file *on_file, const char *path);
void on_file__reap(struct on_file *on_file);
void on_file__exit(struct on_file *on_file);

#endif
