/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the file that exec= names: a path, a program on PATH, or a library by a short name. */
#ifndef UTIL_IMAGE_EXEC_PATH_H
#define UTIL_IMAGE_EXEC_PATH_H

#include <limits.h>

#include "util/base/error.h"

struct exec_path {
	char path[PATH_MAX]; /* by which this process can open it, with no symbolic links */
	size_t root_len;     /* of the /proc/PID/root in front, or 0 */
	char link[PATH_MAX]; /* a path to it before links were resolved, or "" */
};

/*
 * With a @task, its libraries come first, and absolute paths are taken under its root. If it still
 * runs a copy of the file that has been replaced or deleted, that copy is what is found.
 */
int exec_path__find(struct exec_path *found, const char *name, pid_t task, struct error *err);

#endif
