/* SPDX-License-Identifier: GPL-2.0-only */
/* Interprets the PATTERN argument of 'perf bpf list'. */
#ifndef UTIL_LIST_PATTERN_H
#define UTIL_LIST_PATTERN_H

#include "util/list/catalog.h"

/* Adds what @pattern matches. No match is an error, unless @pattern names a kind, such as "hw". */
int catalog__search(struct catalog *catalog, const char *pattern, struct error *err);

#endif
