/* SPDX-License-Identifier: GPL-2.0-only */
/* Extracts from the verifier's log why a program was rejected, and at which source line. */
#ifndef UTIL_OBJECT_VERIFIER_LOG_H
#define UTIL_OBJECT_VERIFIER_LOG_H

#include "util/base/error.h"

/*
 * Sets @err to the errno @code and the reason why @program was rejected. @log has @len bytes, and
 * quotes source lines in the format of line-info.h.
 */
int verifier_log__explain(const char *log, size_t len, const char *program, int code,
			  struct error *err);

#endif
