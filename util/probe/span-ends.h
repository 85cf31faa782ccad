/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where the calls end that --slower-than times. Mostly that is a return probe. Those crash Go, and
 * abort a program whose exception passes through one, so there it is each return instruction.
 */
#ifndef UTIL_PROBE_SPAN_ENDS_H
#define UTIL_PROBE_SPAN_ENDS_H

#include "util/probe/probe-set.h"

/*
 * Adds to @ends, and to the set, an event for the returns of each of @starts that has any. Each has
 * its @start set.
 */
int span_ends__find(struct probe_set *set, const tevs_t *starts, tevs_t *ends, struct error *err);

#endif
