/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds text and numbers to a buf, for where buf__printf() would take most of the time. */
#ifndef UTIL_BASE_PUT_H
#define UTIL_BASE_PUT_H

#include <string.h>

#include "util/base/buf.h"

/* Returns where @len more bytes go, or NULL. put__commit() counts them. */
static inline char *put__room(struct buf *buf, size_t len)
{
	return likely(len < buf->cap - buf->len) ? buf->data + buf->len : buf__reserve(buf, len);
}

static inline void put__commit(struct buf *buf, size_t len)
{
	buf->len += len;
	buf->data[buf->len] = '\0';
}

static inline void put__bytes(struct buf *buf, const void *data, size_t len)
{
	char *room = put__room(buf, len);

	if (room) {
		memcpy(room, data, len);
		put__commit(buf, len);
	}
}

static inline void put__text(struct buf *buf, const char *text)
{
	put__bytes(buf, text, strlen(text));
}

/* Adds nothing if @count is negative. */
void put__repeat(struct buf *buf, char c, long count);

/* These fill up to @width on the left, with spaces or zeroes as @fill says. */
void put__unsigned(struct buf *buf, u64 value, int width, char fill);
void put__signed(struct buf *buf, s64 value, int width, char fill);
void put__hex(struct buf *buf, u64 value, int width, char fill);

#endif
