// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/base/text.h"

static enum log_level log_level = LOG_NORMAL;

void log__set_level(enum log_level level)
{
	log_level = level;
}

void log__more_verbose(void)
{
	log_level = log_level < LOG_VERBOSE ? LOG_VERBOSE : LOG_DEBUG;
}

bool log__enabled(enum log_level level)
{
	return level <= log_level;
}

void log__line(enum log_level level, const char *prefix, const char *fmt, ...)
{
	char *text, *escaped;
	int saved = errno;
	va_list args;

	if (!log__enabled(level))
		return;
	va_start(args, fmt);
	if (vasprintf(&text, fmt, args) < 0)
		text = NULL;
	va_end(args);
	escaped = text ? text__escape(text) : NULL;
	fprintf(stderr, "%s%s\n", prefix, escaped ?: "out of memory");
	free(escaped);
	free(text);
	errno = saved;
}

void log__lines(enum log_level level, const char *text)
{
	while (*text) {
		int len = strcspn(text, "\n");

		log__line(level, "", "%.*s", len, text);
		text += len + (text[len] == '\n');
	}
}
