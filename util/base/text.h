/* SPDX-License-Identifier: GPL-2.0-only */
/* Small jobs on strings. */
#ifndef UTIL_BASE_TEXT_H
#define UTIL_BASE_TEXT_H

#include <stdarg.h>

#include "util/base/types.h"

/* Returns the length of the character at @text and sets *@code, or returns 0 if it is not UTF-8. */
size_t text__decode_utf8(const char *text, size_t left, u32 *code);

static inline bool text__is_control(u32 code)
{
	return code < ' ' || (code >= 0x7f && code < 0xa0);
}

/*
 * Returns a copy of @text that is safe to show on a terminal, for the caller to free. Control
 * characters other than tab become \xNN, the C1 ones too, in UTF-8 or as single bytes.
 */
char *text__escape(const char *text);
char *text__escape_formatted(const char *fmt, va_list args) __printf(1, 0);

/* Returns a formatted string for the caller to free, or NULL. */
char *text__printf(const char *fmt, ...) __printf(1, 2);

/* Returns what follows @prefix in @text, or NULL if it does not start so. */
const char *text__after(const char *text, const char *prefix);
bool text__ends_with(const char *text, const char *suffix);

/* The ending of a noun after @count. */
static inline const char *text__plural(u64 count)
{
	return count == 1 ? "" : "s";
}

/* Cuts white space from both ends, in place, and returns the new start. */
char *text__trim(char *text);

/* Reads all of @text as a decimal number, or a hexadecimal one after 0x. */
bool text__to_u64(const char *text, u64 *value);
/* The same with an optional unit: B, or K, M or G with an optional B or iB. Powers of 1024. */
bool text__to_size(const char *text, u64 *bytes);
/* Reads a time such as 100us, 1.5 ms or 0, in ns, us, ms or s, to the nanosecond below. */
bool text__to_duration(const char *text, u64 *ns);
/* Reads true, yes, on or 1, or their opposites, in any case. */
bool text__to_bool(const char *text, bool *value);

#endif
