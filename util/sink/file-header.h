/* SPDX-License-Identifier: GPL-2.0-only */
/* Describes the events, the machine and the command line in a recording's header. */
#ifndef UTIL_SINK_FILE_HEADER_H
#define UTIL_SINK_FILE_HEADER_H

#include "util/sink/sink.h"

/* Builds the header for the run of @sink, and writes it with writer__begin(). */
int file_header__write(const struct sink *sink, struct writer *writer, struct error *err);

#endif
