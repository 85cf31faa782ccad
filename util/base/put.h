/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds text and numbers to a buf, for where buf__printf() would take most of the time. */
#ifndef UTIL_BASE_PUT_H
#define UTIL_BASE_PUT_H

#include <string.h>

#include "util/base/buf.h"

static inline void put__text(struct buf *buf, const char *text)
{
	buf__add(buf, text, strlen(text));
}

/* Adds nothing if @count is negative. */
void put__repeat(struct buf *buf, char c, long count);

/* These fill up to @width on the left, with spaces or zeroes as @fill says. */
void put__unsigned(struct buf *buf, u64 value, int width, char fill);
void put__signed(struct buf *buf, s64 value, int width, char fill);
void put__hex(struct buf *buf, u64 value, int width, char fill);

#endif
