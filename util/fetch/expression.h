/* SPDX-License-Identifier: GPL-2.0-only */
/* Evaluates an ARG's members and indices, from a variable to a value that can be recorded. */
#ifndef UTIL_FETCH_EXPRESSION_H
#define UTIL_FETCH_EXPRESSION_H

#include "util/fetch/variables.h"

/*
 * Applies the steps and the TYPE of @arg to @variable, whose fetch then yields the result. Fills in
 * all of @field except its name. If the value is unavailable, variable->missing says why. If
 * :string is applied to a struct that has a pointer and a length, *@length is set to the length
 * member.
 */
int expression__resolve(const struct perf_probe_arg *arg, struct variable *variable,
			struct probe_trace_arg *field, struct variable *length, struct error *err);

#endif
