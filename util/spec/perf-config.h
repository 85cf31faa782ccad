/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses the perf-config(1) format: [SECTION] lines, KEY = VALUE lines, quotes and comments. */
#ifndef UTIL_SPEC_PERF_CONFIG_H
#define UTIL_SPEC_PERF_CONFIG_H

#include "util/base/error.h"

/* Called for each setting. @key is SECTION.KEY in lower case. @value is NULL if there is no "=". */
typedef int (*perf_config_fn)(const char *key, const char *value, void *arg, struct error *err);

/* Calls @fn for each setting in @text. Stops at the first error, and adds its line number. */
int perf_config__parse(const char *text, perf_config_fn fn, void *arg, struct error *err);

#endif
