// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/base/log.h"

/* Text that is too long loses its middle, since the subject comes first and the cause last. */
static void store(char *dst, size_t size, const char *head, const char *sep, const char *tail)
{
	size_t len, half = (size - sizeof("...")) / 2;
	char *text;

	if (asprintf(&text, "%s%s%s", head, sep, tail) < 0) {
		snprintf(dst, size, "out of memory");
		return;
	}
	len = strlen(text);
	if (len < size)
		memcpy(dst, text, len + 1);
	else
		snprintf(dst, size, "%.*s...%s", (int)half, text, text + len - half);
	free(text);
}

static __printf(5, 0) void store_formatted(char *dst, size_t size, const char *sep,
					   const char *tail, const char *fmt, va_list args)
{
	char *head;

	if (vasprintf(&head, fmt, args) < 0)
		head = NULL;
	store(dst, size, head ?: "out of memory", sep, tail);
	free(head);
}

void error__format(struct error *err, int code, bool with_strerror, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	store_formatted(err->message, sizeof(err->message), with_strerror ? ": " : "",
			with_strerror ? strerror(code) : "", fmt, args);
	va_end(args);
	err->code = code;
	err->detail[0] = '\0';
	err->hint[0] = '\0';
}

void error__format_prefix(struct error *err, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	store_formatted(err->message, sizeof(err->message), ": ", err->message, fmt, args);
	va_end(args);
}

void error__format_hint(struct error *err, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	store_formatted(err->hint, sizeof(err->hint), "", "", fmt, args);
	va_end(args);
}

void error__format_detail(struct error *err, const char *fmt, ...)
{
	char line[sizeof(err->detail)];
	va_list args;

	va_start(args, fmt);
	store_formatted(line, sizeof(line), "", "", fmt, args);
	va_end(args);
	store(err->detail, sizeof(err->detail), err->detail, line, "\n");
}

void error__print(const struct error *err)
{
	log__line(LOG_ERROR, "perf-bpf: ", "%s", err->message);
	log__lines(LOG_ERROR, err->detail);
	if (err->hint[0])
		log__line(LOG_ERROR, "hint: ", "%s", err->hint);
}
