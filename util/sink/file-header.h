/* SPDX-License-Identifier: GPL-2.0-only */
/* What a recording's header says of its events, its machine and its command line. */
#ifndef UTIL_SINK_FILE_HEADER_H
#define UTIL_SINK_FILE_HEADER_H

#include "util/sink/sink.h"

/* Begins @writer's file with all of it. */
int file_header__write(const struct sink *sink, struct writer *writer, struct error *err);

#endif
