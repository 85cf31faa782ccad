// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t text__decode_utf8(const char *text, size_t left, u32 *code)
{
	static const u32 lowest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	const u8 *p = (const u8 *)text;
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
	/* Also reject U+FFFE and U+FFFF, which XML forbids. */
	if (*code < lowest[len] || *code > 0x10ffff || (*code & ~0x7ffU) == 0xd800 ||
	    (*code | 1) == 0xffff)
		return 0;
	return len;
}

char *text__escape(const char *text)
{
	size_t left = strlen(text);
	char *copy = malloc(4 * left + 1), *out = copy;

	if (!copy)
		return NULL;
	while (left) {
		u32 code;
		size_t len = text__decode_utf8(text, left, &code);

		/* A terminal may read an invalid byte as the character with that code. */
		if (!len) {
			code = (u8)*text;
			len = 1;
		}
		for (left -= len; len--; text++) {
			if (text__is_control(code) && code != '\t')
				out += sprintf(out, "\\x%02x", (u8)*text);
			else
				*out++ = *text;
		}
	}
	*out = '\0';
	return copy;
}

char *text__escape_formatted(const char *fmt, va_list args)
{
	char *text, *escaped;

	if (vasprintf(&text, fmt, args) < 0)
		return NULL;
	escaped = text__escape(text);
	free(text);
	return escaped;
}

char *text__printf(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	if (vasprintf(&text, fmt, args) < 0)
		text = NULL;
	va_end(args);
	return text;
}

bool text__ends_with(const char *text, const char *suffix)
{
	size_t len = strlen(text), suffix_len = strlen(suffix);

	return len >= suffix_len && strcmp(text + len - suffix_len, suffix) == 0;
}

char *text__trim(char *text)
{
	size_t len = strlen(text);

	while (len && isspace((unsigned char)text[len - 1]))
		text[--len] = '\0';
	while (isspace((unsigned char)*text))
		text++;
	return text;
}

/* Unlike strtoull(), accepts no sign or leading space, and does not read 010 as octal. */
static const char *read_number(const char *text, u64 *value)
{
	char *end;

	if (!isdigit((unsigned char)*text))
		return NULL;
	errno = 0;
	*value = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
	return errno ? NULL : end;
}

bool text__to_u64(const char *text, u64 *value)
{
	const char *end = read_number(text, value);

	return end && !*end;
}

bool text__to_size(const char *text, u64 *bytes)
{
	static const char units[] = "KMG";
	const char *end = read_number(text, bytes), *unit;

	if (!end)
		return false;
	end += strspn(end, " ");
	unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
	if (unit) {
		if (__builtin_mul_overflow(*bytes, KiB << (10 * (unit - units)), bytes))
			return false;
		end += strcasecmp(end + 1, "iB") == 0 ? 2 : 1;
	}
	return !*end || strcasecmp(end, "B") == 0;
}

/*
 * Returns the nanoseconds in the unit @text, or 0 if it is not a unit. The micro sign and the Greek
 * mu look the same, so both are accepted.
 */
static u64 time_unit(const char *text)
{
	static const struct {
		const char *name;
		u64 ns;
	} units[] = { { "ns", 1 },	   { "us", 1000 },	    { "\u00b5s", 1000 },
		      { "\u03bcs", 1000 }, { "ms", NSEC_PER_MSEC }, { "s", NSEC_PER_SEC } };

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		const size_t len = strlen(units[i].name);

		if (strncasecmp(text, units[i].name, len) == 0 &&
		    !text[len + strspn(text + len, " \t\r\n")])
			return units[i].ns;
	}
	return 0;
}

bool text__to_duration(const char *text, u64 *ns)
{
	static const char digits[] = "0123456789";
	const size_t whole = strspn(text, digits);
	const char *fraction = text + whole + (text[whole] == '.');
	const char *end = fraction + strspn(fraction, digits);
	u64 unit = time_unit(end + strspn(end, " "));

	*ns = 0;
	if (!unit || (!whole && end == fraction))
		return strcmp(text, "0") == 0;
	for (size_t i = 0; i < whole; i++) {
		if (__builtin_mul_overflow(*ns, 10, ns) ||
		    __builtin_add_overflow(*ns, (text[i] - '0') * unit, ns))
			return false;
	}
	for (; fraction < end && (unit /= 10); fraction++) {
		if (__builtin_add_overflow(*ns, (*fraction - '0') * unit, ns))
			return false;
	}
	return true;
}

bool text__to_bool(const char *text, bool *value)
{
	static const char *const words[] = { "false", "true", "no", "yes", "off", "on", "0", "1" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		if (strcasecmp(text, words[i]) == 0) {
			*value = i % 2;
			return true;
		}
	}
	return false;
}
