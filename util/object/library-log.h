/* SPDX-License-Identifier: GPL-2.0-only */
/* libbpf gives its reasons only to a log. This keeps them, to make errors of them. */
#ifndef UTIL_OBJECT_LIBRARY_LOG_H
#define UTIL_OBJECT_LIBRARY_LOG_H

#include "util/base/error.h"

/* Forgets what was logged so far. -v shows libbpf's warnings as they come, and -vv everything. */
void library_log__start(void);
/* Sets @err from what was logged since. */
int library_log__explain(struct error *err, int code);

#endif
