/* SPDX-License-Identifier: GPL-2.0-only */
/* The syntax of perf-config(1): [SECTION] lines, KEY = VALUE lines, quotes and comments. */
#ifndef UTIL_SPEC_PERF_CONFIG_H
#define UTIL_SPEC_PERF_CONFIG_H

#include "util/base/error.h"

/* @key is SECTION.KEY in lower case. @value is NULL for a key without "=". */
typedef int (*perf_config_fn)(const char *key, const char *value, void *arg, struct error *err);

/* Errors name the line. */
int perf_config__parse(const char *text, perf_config_fn fn, void *arg, struct error *err);

#endif
