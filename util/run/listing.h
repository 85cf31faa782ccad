/* SPDX-License-Identifier: GPL-2.0-only */
/* The output of check: an object's programs, probe sites, arguments, maps and globals. */
#ifndef UTIL_RUN_LISTING_H
#define UTIL_RUN_LISTING_H

#include "util/loader/bpf-loader.h"

/* Prints the listing of @object on stdout. */
int listing__print(const struct probed_object *object, struct error *err);

/* Prints the name and fields of @tev, a tracepoint that has no program. */
int listing__print_tracepoint(const struct probe_trace_event *tev, struct error *err);

#endif
