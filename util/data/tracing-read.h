/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses the HEADER_TRACING_DATA section, which has the formats of a recording's tracepoints. */
#ifndef UTIL_DATA_TRACING_READ_H
#define UTIL_DATA_TRACING_READ_H

#include "util/data/cursor.h"
#include "util/data/events.h"

/* Sets the format of each tracepoint in @events that has one. Sets @cur->failed on damage. */
void tracing_data__read(struct data_events *events, struct cursor *cur);

#endif
