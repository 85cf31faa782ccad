/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A growable byte buffer whose contents are always followed by a NUL. A zeroed buf is empty.
 * Running out of memory sets @failed, which stays set, so a series of additions needs only one
 * check, at the end.
 */
#ifndef UTIL_BASE_BUF_H
#define UTIL_BASE_BUF_H

#include <string.h>

#include "util/base/types.h"

struct buf {
	char *data;
	size_t len;
	size_t cap;
	bool failed;
};

/* The slow path of buf__reserve(). */
char *buf__grow(struct buf *buf, size_t len);
void buf__add_zeroes(struct buf *buf, size_t len);
/* Appends @text, including its NUL. */
void buf__add_string(struct buf *buf, const char *text);
void buf__printf(struct buf *buf, const char *fmt, ...) __printf(2, 3);
/* Appends @text as a list item: after ", ", unless @buf is empty. */
void buf__add_item(struct buf *buf, const char *text);
void buf__exit(struct buf *buf);

/*
 * Makes room for @len more bytes, and returns where to write them, or NULL when out of memory.
 * @buf->len does not change until buf__commit().
 */
static inline char *buf__reserve(struct buf *buf, size_t len)
{
	return likely(len < buf->cap - buf->len) ? buf->data + buf->len : buf__grow(buf, len);
}

/* Adds to @buf the @len bytes that the caller wrote after buf__reserve(). */
static inline void buf__commit(struct buf *buf, size_t len)
{
	buf->len += len;
	buf->data[buf->len] = '\0';
}

static inline void buf__truncate(struct buf *buf, size_t len)
{
	buf->len = len;
	if (buf->data)
		buf->data[len] = '\0';
}

static inline void buf__add(struct buf *buf, const void *data, size_t len)
{
	char *room = buf__reserve(buf, len);

	if (room && len) {
		memcpy(room, data, len);
		buf__commit(buf, len);
	}
}

static inline void buf__add_u32(struct buf *buf, u32 value)
{
	buf__add(buf, &value, sizeof(value));
}

static inline void buf__add_u64(struct buf *buf, u64 value)
{
	buf__add(buf, &value, sizeof(value));
}

static inline const char *buf__text(const struct buf *buf)
{
	return buf->data ?: "";
}

#endif
