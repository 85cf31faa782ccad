/* SPDX-License-Identifier: GPL-2.0-only */
/* What record and stat say of the spans of --slower-than. */
#ifndef UTIL_SINK_SPAN_PRINT_H
#define UTIL_SINK_SPAN_PRINT_H

#include "util/base/buf.h"
#include "util/event/ledger.h"

/* Those that were counted after @before, which must be an earlier copy of @now. */
struct span_counts span_counts__since(const struct span_counts *now,
				      const struct span_counts *before);

/* Adds ", 12 faster" and the like, for each kind of span that has given no sample. */
void span_print__others(struct buf *out, const struct span_counts *counts);
/* Adds a histogram of the durations, under @title, if there are any. */
void span_print__bars(struct buf *out, const char *title, const struct span_counts *counts);
/* Adds all that as members of a JSON object, each after a comma. */
void span_print__json(struct buf *out, const struct span_counts *counts);

#endif
