/* SPDX-License-Identifier: GPL-2.0-only */
/* libbpf gives its reasons only to a log. This keeps them, to make errors of them. */
#ifndef UTIL_OBJECT_LIBBPF_LOG_H
#define UTIL_OBJECT_LIBBPF_LOG_H

#include "util/base/error.h"

/* Forgets what was logged so far. -v shows libbpf's warnings as they come, and -vv everything. */
void libbpf_log__start(void);
/* Sets @err from what was logged since, which may hold a verifier's log. */
int libbpf_log__explain(struct error *err, int code);
/* Whether the failure was that of the program named @program. */
bool libbpf_log__blames(const char *program);

#endif
