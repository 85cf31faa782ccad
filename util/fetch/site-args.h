/* SPDX-License-Identifier: GPL-2.0-only */
/* A probe point's ARGs at one place: the fields that they make, and how each is fetched there. */
#ifndef UTIL_FETCH_SITE_ARGS_H
#define UTIL_FETCH_SITE_ARGS_H

#include "util/fetch/variables.h"
#include "util/spec/probe-point.h"

struct site_args {
	struct probe_trace_arg fields[PROBE_ARGS_MAX];
	struct probe_fetch fetches[PROBE_ARGS_MAX];
	const char *missing[PROBE_ARGS_MAX]; /* why there is no value here; NULL if there is one */
	size_t nr;
};

/* Whether any ARG needs to know of variables or types. */
bool site_args__need_scope(const struct perf_probe_point *point);
/* Whether any cannot do without. */
bool site_args__name_variables(const struct perf_probe_point *point);

/* Adds to the fields that @args has. */
int site_args__resolve(struct site_args *args, const struct perf_probe_point *point,
		       const struct scope *scope, struct error *err);

#endif
