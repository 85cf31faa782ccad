/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Checks that a probe's hits add up: each was dropped, kept, lost or missed. Three counters tell
 * that, and they cannot be read at one instant: the kernel's of hits, the gate's of verdicts, and
 * the perf events' of samples. So the audit takes what an earlier counter has gained strictly
 * within the recording, and looks whether the next has at least as much by the end.
 */
#ifndef UTIL_RUN_AUDIT_H
#define UTIL_RUN_AUDIT_H

#include "util/run/plan.h"

/* Once the events are enabled. */
void audit__begin(struct plan *plan);
/* Before they are disabled. */
void audit__end(struct plan *plan);
/* Once the ledgers are settled: warns of each remainder. */
void audit__report(const struct plan *plan);

#endif
