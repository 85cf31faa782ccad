/* SPDX-License-Identifier: GPL-2.0-only */
/* Appends text and numbers to a buf, for hot paths where buf__printf() is too slow. */
#ifndef UTIL_BASE_PUT_H
#define UTIL_BASE_PUT_H

#include <string.h>

#include "util/base/buf.h"

static inline void put__text(struct buf *buf, const char *text)
{
	buf__add(buf, text, strlen(text));
}

/* Appends @count copies of @c, or nothing if @count is negative. */
void put__repeat(struct buf *buf, char c, long count);

/* These pad @value on the left to @width with @fill, which is ' ' or '0'. */
void put__unsigned(struct buf *buf, u64 value, int width, char fill);
void put__signed(struct buf *buf, s64 value, int width, char fill);
void put__hex(struct buf *buf, u64 value, int width, char fill);

#endif
