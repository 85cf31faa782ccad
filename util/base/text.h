/* SPDX-License-Identifier: GPL-2.0-only */
/* String helpers: UTF-8, escaping, and parsing numbers, sizes and durations. */
#ifndef UTIL_BASE_TEXT_H
#define UTIL_BASE_TEXT_H

#include <stdarg.h>
#include <string.h>

#include "util/base/types.h"

/*
 * Decodes the character at @text, which has @left bytes, into *@code. Returns its length in bytes,
 * or 0 if it is not valid UTF-8.
 */
size_t text__decode_utf8(const char *text, size_t left, u32 *code);

static inline bool text__is_control(u32 code)
{
	return code < ' ' || (code >= 0x7f && code < 0xa0);
}

/*
 * Returns a copy of @text that is safe to show on a terminal. The caller frees it. Control
 * characters other than tab become \xNN. That includes the C1 controls, whether they are encoded in
 * UTF-8 or as single bytes.
 */
char *text__escape(const char *text);
char *text__escape_formatted(const char *fmt, va_list args) __printf(1, 0);

/* Returns a formatted string, which the caller frees, or NULL when out of memory. */
char *text__printf(const char *fmt, ...) __printf(1, 2);

/* Returns what follows @prefix in @text, or NULL if @text does not start with @prefix. */
static inline const char *text__after(const char *text, const char *prefix)
{
	const size_t len = strlen(prefix);

	return strncmp(text, prefix, len) == 0 ? text + len : NULL;
}

bool text__ends_with(const char *text, const char *suffix);

/* Returns the plural suffix for a noun that follows @count. */
static inline const char *text__plural(u64 count)
{
	return count == 1 ? "" : "s";
}

/* Trims white space from both ends of @text, in place, and returns the new start. */
char *text__trim(char *text);

/* Parses all of @text as a decimal number, or as hex after 0x. Returns false if it is neither. */
bool text__to_u64(const char *text, u64 *value);
/*
 * Like text__to_u64(), with an optional unit: B, or K, M or G with an optional B or iB. All units
 * are powers of 1024.
 */
bool text__to_size(const char *text, u64 *bytes);
/*
 * Parses a duration such as 100us, 1.5 ms or 0, rounded down to whole nanoseconds. The units are
 * ns, us, ms and s.
 */
bool text__to_duration(const char *text, u64 *ns);
/* Parses true, yes, on or 1, and false, no, off or 0, ignoring case. */
bool text__to_bool(const char *text, bool *value);

#endif
