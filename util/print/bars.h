/* SPDX-License-Identifier: GPL-2.0-only */
/* A histogram as lines of text. */
#ifndef UTIL_PRINT_BARS_H
#define UTIL_PRINT_BARS_H

#include "util/base/buf.h"
#include "util/weigh/distribution.h"
#include "util/weigh/unit.h"

/* Adds a bucket's bound, which may not fit in 64 bits. */
void bucket__add_bound(struct buf *out, __int128 bound);
/* Adds a line for each of @buckets, which rise, and one of dots for each gap between them. */
void bars__add(struct buf *out, const char *indent, const buckets_t *buckets);
/* The same with a unit, as in 1.05 ms - 2.1 ms. */
void bars__add_amounts(struct buf *out, const char *indent, const buckets_t *buckets,
		       enum unit unit);
/* Adds the member "buckets" of a JSON object. */
void bars__add_json(struct buf *out, const buckets_t *buckets);

#endif
