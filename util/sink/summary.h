/* SPDX-License-Identifier: GPL-2.0-only */
/* The closing lines of a recording. */
#ifndef UTIL_SINK_SUMMARY_H
#define UTIL_SINK_SUMMARY_H

#include "util/sink/binaries.h"
#include "util/sink/sink.h"

/* One line in brackets, which names the command. */
void summary__line(const struct sink *sink, const char *fmt, ...) __printf(2, 3);
/* A line for each event, a line for the file unless @writer is NULL, and a warning if samples were
 * lost. */
void summary__print(const struct sink *sink, const struct writer *writer,
		    const struct binaries *binaries);

#endif
