/* SPDX-License-Identifier: GPL-2.0-only */
/* Follows an ARG's members and indices from a variable, to a value that can be recorded. */
#ifndef UTIL_FETCH_EXPRESSION_H
#define UTIL_FETCH_EXPRESSION_H

#include "util/fetch/variables.h"

/*
 * Fills in all of @field but its name. Where the value is not to be had, @variable says why. If
 * :string finds a struct with a length, that member goes to *@length.
 */
int expression__resolve(const struct perf_probe_arg *arg, struct variable *variable,
			struct probe_trace_arg *field, struct variable *length, struct error *err);

#endif
