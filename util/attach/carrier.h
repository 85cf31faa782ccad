/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A program is attached to a trace event through a perf event, and stays until that one is freed.
 * Since Linux 6.12 that includes any copy of it that a child inherited: the first child to exit
 * would take the program away, and every later hit would be recorded unfiltered.
 *
 * So each program hangs on a carrier: one more perf event, which records nothing and which
 * nobody inherits.
 */
#ifndef UTIL_ATTACH_CARRIER_H
#define UTIL_ATTACH_CARRIER_H

#include "util/attach/source.h"

/* The kernel's BPF_TRACE_MAX_PROGS. */
#define PROGRAMS_PER_EVENT 64

/* The attach operation of the kinds with trace events: gives each of those a carrier. */
int carrier__attach(const struct source *source, const struct attach_context *context,
		    struct error *err);

#endif
