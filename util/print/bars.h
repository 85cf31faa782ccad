/* SPDX-License-Identifier: GPL-2.0-only */
/* A histogram as lines of text. */
#ifndef UTIL_PRINT_BARS_H
#define UTIL_PRINT_BARS_H

#include "util/base/buf.h"
#include "util/weigh/distribution.h"

/* Adds a bucket's bound, which may not fit in 64 bits. */
void bucket__add_bound(struct buf *out, __int128 bound);
/* Adds a line for each of @buckets, which rise, and one of dots for each gap between them. */
void bars__add(struct buf *out, const char *indent, const buckets_t *buckets);

#endif
