/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints the summary lines at the end of a recording. */
#ifndef UTIL_SINK_SUMMARY_H
#define UTIL_SINK_SUMMARY_H

#include "util/sink/binaries.h"
#include "util/sink/sink.h"

/* Prints one line of the form "[ perf bpf COMMAND: TEXT ]". */
void summary__line(const struct sink *sink, const char *fmt, ...) __printf(2, 3);
/*
 * Prints a line for each event, a line for the file unless @writer is NULL, and a warning if
 * samples were lost.
 */
void summary__print(const struct sink *sink, const struct writer *writer,
		    const struct binaries *binaries);

#endif
