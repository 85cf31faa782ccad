/* SPDX-License-Identifier: GPL-2.0-only */
/* The PATTERN of perf bpf list. */
#ifndef UTIL_LIST_PATTERN_H
#define UTIL_LIST_PATTERN_H

#include "util/list/catalog.h"

/* Adds what @pattern matches. To find nothing is an error, unless it names a whole kind. */
int catalog__search(struct catalog *catalog, const char *pattern, struct error *err);

#endif
