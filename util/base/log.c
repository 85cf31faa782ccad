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
	char *escaped;
	int saved = errno;
	va_list args;

	if (!log__enabled(level))
		return;
	va_start(args, fmt);
	escaped = text__escape_formatted(fmt, args);
	va_end(args);
	fprintf(stderr, "%s%s\n", prefix, escaped ?: "out of memory");
	free(escaped);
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
