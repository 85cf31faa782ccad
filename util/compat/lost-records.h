/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Needless from Linux 6.0, where PERF_FORMAT_LOST gives each event's lost samples.
 *
 * Before that the kernel counts losses for each ring, and reports them in a PERF_RECORD_LOST in
 * front of the next record that fits. The drain adds those to the event of that next record. Losses
 * at the end of a run have no next record, so this makes one.
 */
#ifndef UTIL_COMPAT_LOST_RECORDS_H
#define UTIL_COMPAT_LOST_RECORDS_H

#include "util/ring/cpu-rings.h"

/* Call it after the events are disabled and the rings are drained. */
void lost_records__collect(struct cpu_rings *rings, const struct evlist *evlist);

#endif
