/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Attaches programs to trace events through carrier events.
 *
 * A program is attached to a trace event through a perf event, and is detached when that perf event
 * is freed. Since Linux 6.12, freeing a child's inherited copy of the event detaches it too. The
 * first child to exit would remove the program, and all later hits would be recorded unfiltered.
 *
 * So each program is attached through a carrier: an extra perf event that records nothing and is
 * not inherited.
 */
#ifndef UTIL_ATTACH_CARRIER_H
#define UTIL_ATTACH_CARRIER_H

#include "util/attach/source.h"

/* The kernel's BPF_TRACE_MAX_PROGS. */
#define PROGRAMS_PER_EVENT 64

/* The attach operation for sources with trace events. Opens a carrier for each event of @source. */
int carrier__attach(const struct source *source, const struct attach_context *context,
		    struct error *err);

#endif
