/* SPDX-License-Identifier: GPL-2.0-only */
/* report --stats: how many records of each type there are, and how many samples of each event. */
#ifndef UTIL_PRINT_STATS_H
#define UTIL_PRINT_STATS_H

#include "util/analyze/analysis.h"

/* Reads the remaining records of @analysis, and appends the counts to @out. */
int stats__add(struct analysis *analysis, struct buf *out, struct error *err);

#endif
