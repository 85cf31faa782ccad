/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Counts the samples lost at the end of a run. Not needed from Linux 6.0, where PERF_FORMAT_LOST
 * gives each event's lost samples.
 *
 * Older kernels count losses for each ring buffer, and report them in a PERF_RECORD_LOST before the
 * next record that fits. The drain charges them to the event of that next record. Losses at the end
 * of a run have no next record, so this module makes the kernel write one.
 */
#ifndef UTIL_COMPAT_LOST_RECORDS_H
#define UTIL_COMPAT_LOST_RECORDS_H

#include "util/ring/cpu-rings.h"

/* Adds the unreported losses to the ledgers. Call it after the events are disabled and drained. */
void lost_records__collect(struct cpu_rings *rings, const struct evlist *evlist);

#endif
