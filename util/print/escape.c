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
	 * A top bit is set by a byte below ' ' in the difference, or by one
	 * above '~' in the sum.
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

/* Returns the length of the character at @p and sets *@code, or returns 0 if it is not UTF-8. */
static size_t decode_utf8(const u8 *p, size_t left, u32 *code)
{
	static const u32 lowest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	size_t len = p[0] >= 0xf0 ? 4 : p[0] >= 0xe0 ? 3 : 2;

	*code = p[0];
	if (p[0] < 0x80)
		return 1;
	if (p[0] < 0xc0 || p[0] >= 0xf8 || len > left)
		return 0;
	*code &= 0x7f >> len;
	for (size_t i = 1; i < len; i++) {
		if ((p[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (p[i] & 0x3f);
	}
	/* XML forbids U+FFFE and U+FFFF as well. */
	if (*code < lowest[len] || *code > 0x10ffff || (*code & ~0x7ffU) == 0xd800 ||
	    (*code | 1) == 0xffff)
		return 0;
	return len;
}

static bool is_control(u32 code)
{
	return code < ' ' || (code >= 0x7f && code < 0xa0);
}

/* Characters among @special are written with the format @entity. */
static void escape_with(struct buf *buf, const char *text, const char *special, const char *entity)
{
	for (size_t left = strlen(text), len; left; text += len, left -= len) {
		u32 code;

		len = decode_utf8((const u8 *)text, left, &code);
		if (!len || is_control(code)) {
			len = 1;
			buf__printf(buf, "\\x%02x", (u8)*text);
		} else if (strchr(special, *text)) {
			buf__printf(buf, entity, *text);
		} else {
			buf__add(buf, text, len);
		}
	}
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
		u32 code;
		size_t size = decode_utf8((const u8 *)text, end - text, &code);

		if (size && !is_control(code) && code != '"' && code != '\\') {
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
