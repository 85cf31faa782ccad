/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds in the verifier's log why it rejected a program, and at which line. */
#ifndef UTIL_OBJECT_VERIFIER_LOG_H
#define UTIL_OBJECT_VERIFIER_LOG_H

#include "util/base/error.h"

/* Sets @err from the @len bytes at @log, whose source lines are those of line-info.h. */
int verifier_log__explain(const char *log, size_t len, const char *program, int code,
			  struct error *err);

#endif
