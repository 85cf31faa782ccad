/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints a histogram as lines of text with bars, or as JSON. */
#ifndef UTIL_PRINT_BARS_H
#define UTIL_PRINT_BARS_H

#include "util/base/buf.h"
#include "util/weigh/distribution.h"
#include "util/weigh/unit.h"

/* Appends @bound, a bucket's bound, in decimal. It may not fit in 64 bits. */
void bucket__add_bound(struct buf *out, __int128 bound);
/* Appends a line for each of @buckets, which must be ascending, and a "..." line for each gap. */
void bars__add(struct buf *out, const char *indent, const buckets_t *buckets);
/* Like bars__add(), but shows the bounds in @unit, as in "1.05 ms - 2.1 ms". */
void bars__add_amounts(struct buf *out, const char *indent, const buckets_t *buckets,
		       enum unit unit);
/* Appends @buckets as the "buckets" member of a JSON object. */
void bars__add_json(struct buf *out, const buckets_t *buckets);

#endif
