// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/buf.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *buf__reserve(struct buf *buf, size_t len)
{
	if (buf->failed || len > SSIZE_MAX / 2 - buf->len) {
		buf->failed = true;
		return NULL;
	}
	if (buf->len + len >= buf->cap) {
		size_t cap = max(buf->len + len + 1, 2 * buf->cap);
		char *grown = realloc(buf->data, cap);

		if (!grown) {
			buf->failed = true;
			return NULL;
		}
		buf->data = grown;
		buf->data[buf->len] = '\0';
		buf->cap = cap;
	}
	return buf->data + buf->len;
}

void buf__truncate(struct buf *buf, size_t len)
{
	buf->len = len;
	if (buf->data)
		buf->data[len] = '\0';
}

void buf__add(struct buf *buf, const void *data, size_t len)
{
	char *room = buf__reserve(buf, len);

	if (!room || !len)
		return;
	memcpy(room, data, len);
	buf__truncate(buf, buf->len + len);
}

void buf__add_zeroes(struct buf *buf, size_t len)
{
	char *room = buf__reserve(buf, len);

	if (!room)
		return;
	memset(room, 0, len);
	buf__truncate(buf, buf->len + len);
}

void buf__add_string(struct buf *buf, const char *text)
{
	buf__add(buf, text, strlen(text) + 1);
}

void buf__printf(struct buf *buf, const char *fmt, ...)
{
	va_list args;
	char *text;
	int len;

	va_start(args, fmt);
	len = vasprintf(&text, fmt, args);
	va_end(args);
	if (len < 0) {
		buf->failed = true;
		return;
	}
	buf__add(buf, text, len);
	free(text);
}

void buf__exit(struct buf *buf)
{
	free(buf->data);
	*buf = (struct buf){};
}
