/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the file that exec= names: a path, a program on PATH, or a library's short name. */
#ifndef UTIL_IMAGE_EXEC_PATH_H
#define UTIL_IMAGE_EXEC_PATH_H

#include <limits.h>

#include "util/base/error.h"

struct exec_path {
	char path[PATH_MAX]; /* a path that this process can open, with symlinks resolved */
	size_t root_len;     /* length of the /proc/PID/root prefix of @path, or 0 */
	char link[PATH_MAX]; /* the path before symlinks were resolved, or "" */
};

/*
 * Resolves @name into @found. If @task is not 0, the files that it has mapped are searched first,
 * and absolute paths are resolved under its root directory. If @task still runs a copy of the file
 * that has been replaced or deleted, the result is that old copy.
 */
int exec_path__find(struct exec_path *found, const char *name, pid_t task, struct error *err);

#endif
