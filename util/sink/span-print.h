/* SPDX-License-Identifier: GPL-2.0-only */
/* Formats the span statistics of --slower-than, for record and stat. */
#ifndef UTIL_SINK_SPAN_PRINT_H
#define UTIL_SINK_SPAN_PRINT_H

#include "util/base/buf.h"
#include "util/event/ledger.h"

/* Returns @now minus @before, which must be an earlier copy of the same counts. */
struct span_counts span_counts__since(const struct span_counts *now,
				      const struct span_counts *before);

/* Appends ", 12 faster" and the like, for each kind of span that produced no sample. */
void span_print__others(struct buf *out, const struct span_counts *counts);
/* Appends a histogram of the durations under @title, unless there are none. */
void span_print__bars(struct buf *out, const char *title, const struct span_counts *counts);
/* Appends the same counts and histogram as members of a JSON object, each after a comma. */
void span_print__json(struct buf *out, const struct span_counts *counts);

#endif
