// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/buf.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *buf__grow(struct buf *buf, size_t len)
{
	size_t cap = max(buf->len + len + 1, 2 * buf->cap);
	char *grown =
		buf->failed || len > SSIZE_MAX / 2 - buf->len ? NULL : realloc(buf->data, cap);

	if (!grown) {
		buf->failed = true;
		return NULL;
	}
	buf->data = grown;
	buf->data[buf->len] = '\0';
	buf->cap = cap;
	return buf->data + buf->len;
}

void buf__add_zeroes(struct buf *buf, size_t len)
{
	char *room = buf__reserve(buf, len);

	if (!room)
		return;
	memset(room, 0, len);
	buf__commit(buf, len);
}

void buf__add_string(struct buf *buf, const char *text)
{
	buf__add(buf, text, strlen(text) + 1);
}

void buf__add_item(struct buf *buf, const char *text)
{
	buf__printf(buf, "%s%s", buf->len ? ", " : "", text);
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
