/* SPDX-License-Identifier: GPL-2.0-only */
/* The words that events and section names have in common. */
#ifndef UTIL_SPEC_WORDS_H
#define UTIL_SPEC_WORDS_H

#include <string.h>

#define DIGITS	   "0123456789"
#define LETTERS	   "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define WORD_CHARS LETTERS DIGITS "_"
#define SPACES	   " \t\n\v\f\r"
#define GLOB_CHARS "*?[]!"

/* The length of the SYS:EVENT at the start of @text, or 0. Either part may be a glob. */
static inline size_t words__tracepoint_length(const char *text)
{
	size_t sys = strspn(text, WORD_CHARS GLOB_CHARS "-");
	size_t event =
		sys && text[sys] == ':' ? strspn(text + sys + 1, WORD_CHARS GLOB_CHARS "-") : 0;

	return event ? sys + 1 + event : 0;
}

/* Turns each other character into _. Returns @text, which may be NULL. */
static inline char *words__make_identifier(char *text)
{
	for (char *at = text; at && *(at += strspn(at, WORD_CHARS));)
		*at = '_';
	return text;
}

#endif
