/* SPDX-License-Identifier: GPL-2.0-only */
/* Resolves a probe point's ARGs at one place into fields, and a fetch for each field. */
#ifndef UTIL_FETCH_SITE_ARGS_H
#define UTIL_FETCH_SITE_ARGS_H

#include "util/fetch/variables.h"
#include "util/spec/probe-point.h"

struct site_args {
	struct probe_trace_arg fields[PROBE_ARGS_MAX];
	struct probe_fetch fetches[PROBE_ARGS_MAX];
	const char *missing[PROBE_ARGS_MAX]; /* why a field has no value here, or NULL */
	size_t nr;
};

/* Returns whether @point can use a scope: information about variables or types. */
bool site_args__need_scope(const struct perf_probe_point *point);
/* Returns whether any ARG of @point fails without a scope, as a variable's name does. */
bool site_args__name_variables(const struct perf_probe_point *point);

/*
 * Resolves the ARGs of @point in @scope, and appends their fields and fetches to @args. A timed
 * point also gets a duration field and, where it applies, a retval field.
 */
int site_args__resolve(struct site_args *args, const struct perf_probe_point *point,
		       const struct scope *scope, struct error *err);

#endif
