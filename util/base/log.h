/* SPDX-License-Identifier: GPL-2.0-only */
/* Messages on stderr. Each call prints one line, with control characters escaped. */
#ifndef UTIL_BASE_LOG_H
#define UTIL_BASE_LOG_H

#include "util/base/types.h"

enum log_level {
	LOG_ERROR, /* the only level shown with -q */
	LOG_NORMAL,
	LOG_VERBOSE, /* -v */
	LOG_DEBUG,   /* -vv */
};

void log__set_level(enum log_level level);
void log__more_verbose(void);
bool log__enabled(enum log_level level);

void log__line(enum log_level level, const char *prefix, const char *fmt, ...) __printf(3, 4);
/* Prints @text that may have several lines, such as a library's log. */
void log__lines(enum log_level level, const char *text);

#define pr_warning(...) log__line(LOG_NORMAL, "perf-bpf: warning: ", __VA_ARGS__)
#define pr_notice(...)	log__line(LOG_NORMAL, "perf-bpf: ", __VA_ARGS__)
#define pr_hint(...)	log__line(LOG_NORMAL, "hint: ", __VA_ARGS__)
#define pr_verbose(...) log__line(LOG_VERBOSE, "perf-bpf: ", __VA_ARGS__)

#endif
