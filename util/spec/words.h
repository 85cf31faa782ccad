/* SPDX-License-Identifier: GPL-2.0-only */
/* Character classes and helpers that the parsers of events and section names share. */
#ifndef UTIL_SPEC_WORDS_H
#define UTIL_SPEC_WORDS_H

#include <string.h>

#define DIGITS	   "0123456789"
#define LETTERS	   "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define WORD_CHARS LETTERS DIGITS "_"
#define SPACES	   " \t\n\v\f\r"
#define GLOB_CHARS "*?[]!"

/* Returns the length of the SYS:EVENT at the start of @text, or 0. Both parts may be globs. */
static inline size_t words__tracepoint_length(const char *text)
{
	size_t sys = strspn(text, WORD_CHARS GLOB_CHARS "-");
	size_t event =
		sys && text[sys] == ':' ? strspn(text + sys + 1, WORD_CHARS GLOB_CHARS "-") : 0;

	return event ? sys + 1 + event : 0;
}

/* Replaces each character that is not in WORD_CHARS with _. Returns @text, which may be NULL. */
static inline char *words__make_identifier(char *text)
{
	for (char *at = text; at && *(at += strspn(at, WORD_CHARS));)
		*at = '_';
	return text;
}

#endif
