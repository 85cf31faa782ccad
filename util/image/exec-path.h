/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the file that exec= names: a path, a program on PATH, or a library by a short name. */
#ifndef UTIL_IMAGE_EXEC_PATH_H
#define UTIL_IMAGE_EXEC_PATH_H

#include <limits.h>

#include "util/base/error.h"

struct exec_path {
	char path[PATH_MAX]; /* by which this process can open it, with no symbolic links */
	size_t root_len;     /* of the /proc/PID/root in front, or 0 */
};

/* With a @task, its libraries come first, and absolute paths are taken under its root. */
int exec_path__find(struct exec_path *found, const char *name, pid_t task, struct error *err);

#endif
