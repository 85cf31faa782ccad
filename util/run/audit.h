/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Checks that a probe's hits add up: each one was dropped, kept, lost or missed.
 *
 * Three counters are compared: the kernel's count of hits, the gate's count of verdicts, and the
 * perf events' count of samples. They cannot be read at the same instant. So the audit takes what
 * one counter gained strictly within the recording, and checks that the next counter has reached at
 * least that much by the end.
 */
#ifndef UTIL_RUN_AUDIT_H
#define UTIL_RUN_AUDIT_H

#include "util/run/plan.h"

/* Takes the starting counts. Call it after the events are enabled. */
void audit__begin(struct plan *plan);
/* Takes the final counts. Call it before the events are disabled. */
void audit__end(struct plan *plan);
/* Warns about hits that are not accounted for. Call it after session__settle(). */
void audit__report(const struct plan *plan);

#endif
