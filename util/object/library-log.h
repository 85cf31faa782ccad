/* SPDX-License-Identifier: GPL-2.0-only */
/* Captures libbpf's log for use in errors. libbpf gives the reason for a failure only there. */
#ifndef UTIL_OBJECT_LIBRARY_LOG_H
#define UTIL_OBJECT_LIBRARY_LOG_H

#include "util/base/error.h"

/* Clears the captured log. -v also prints libbpf's warnings as they come, and -vv all messages. */
void library_log__start(void);
/* Sets @err to the errno @code and the first warning since library_log__start(). */
int library_log__explain(struct error *err, int code);

#endif
