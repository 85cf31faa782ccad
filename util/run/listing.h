/* SPDX-License-Identifier: GPL-2.0-only */
/* What check prints of an object: its programs, their sites and arguments, its maps and globals. */
#ifndef UTIL_RUN_LISTING_H
#define UTIL_RUN_LISTING_H

#include "util/attach/bpf-loader.h"

int listing__print(const struct probed_object *object, struct error *err);

/* Prints a tracepoint that has no program, with its fields. */
int listing__print_tracepoint(const struct probe_trace_event *tev, struct error *err);

#endif
