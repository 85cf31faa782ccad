// SPDX-License-Identifier: GPL-2.0-only
#include "util/print/escape.h"

#include <stdlib.h>

#include "util/base/put.h"
#include "util/base/text.h"

static bool is_plain_ascii(const char *text, size_t len)
{
	const u64 ones = 0x0101010101010101;
	u64 odd = 0, word;

	/*
	 * Check eight bytes at a time. A byte below ' ' sets a top bit in the difference, and a
	 * byte above '~' sets one in the sum or in the word itself.
	 */
	for (; len >= sizeof(word); text += sizeof(word), len -= sizeof(word)) {
		memcpy(&word, text, sizeof(word));
		odd |= ((word - ' ' * ones) | (word + ones) | word) & 0x80 * ones;
	}
	while (len--)
		odd |= (u8)(*text++ - ' ') > '~' - ' ';
	return !odd;
}

void escape__terminal_from(struct buf *buf, size_t start)
{
	char *escaped;

	if (start == buf->len || is_plain_ascii(buf->data + start, buf->len - start))
		return;
	escaped = text__escape(buf->data + start);
	buf__truncate(buf, start);
	put__text(buf, escaped ?: "");
	buf->failed |= !escaped;
	free(escaped);
}

void escape__terminal(struct buf *buf, const char *text)
{
	size_t start = buf->len;

	put__text(buf, text);
	escape__terminal_from(buf, start);
}

/* Characters that occur in @special are written with the printf format @entity. */
static void escape_with(struct buf *buf, const char *text, const char *special, const char *entity)
{
	for (size_t left = strlen(text), len; left; text += len, left -= len) {
		u32 code;

		len = text__decode_utf8(text, left, &code);
		if (!len || text__is_control(code)) {
			len = 1;
			buf__printf(buf, "\\x%02x", (u8)*text);
		} else if (strchr(special, *text)) {
			buf__printf(buf, entity, *text);
		} else {
			buf__add(buf, text, len);
		}
	}
}

void escape__plain(struct buf *buf, const char *text)
{
	escape_with(buf, text, "", "%c");
}

void escape__folded(struct buf *buf, const char *text)
{
	escape_with(buf, text, ";", "\\x%02x");
}

void escape__xml(struct buf *buf, const char *text)
{
	escape_with(buf, text, "<>&\"'", "&#%d;");
}

void escape__json(struct buf *buf, const char *text, size_t len)
{
	const char *end = text + len, *plain = text;

	put__text(buf, "\"");
	while (text < end) {
		u32 code = (u8)*text;
		size_t size = code < 0x80 ? 1 : text__decode_utf8(text, end - text, &code);

		if (size && !text__is_control(code) && code != '"' && code != '\\') {
			text += size;
			continue;
		}
		buf__add(buf, plain, text - plain);
		buf__printf(buf, code == '"' || code == '\\' ? "\\%c" : "\\u%04x",
			    size ? code : 0xfffd);
		text += size ?: 1;
		plain = text;
	}
	buf__add(buf, plain, text - plain);
	put__text(buf, "\"");
}
