/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds the probes that end the calls that --slower-than times. The end is usually a return probe.
 * But a uretprobe crashes Go programs, and aborts a program when an exception passes through it. In
 * such programs each return instruction gets an ordinary uprobe instead.
 */
#ifndef UTIL_PROBE_SPAN_ENDS_H
#define UTIL_PROBE_SPAN_ENDS_H

#include "util/probe/probe-set.h"

/*
 * For each event in @starts, adds an event for its returns to @set and to @ends. The new event's
 * start member points to the entry event. An event with no return that can be probed is left out of
 * @ends, and it is an error if @ends stays empty.
 */
int span_ends__find(struct probe_set *set, const tevs_t *starts, tevs_t *ends, struct error *err);

#endif
