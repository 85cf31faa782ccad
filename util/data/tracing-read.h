/* SPDX-License-Identifier: GPL-2.0-only */
/* The TRACING_DATA section: the formats of a recording's tracepoints. */
#ifndef UTIL_DATA_TRACING_READ_H
#define UTIL_DATA_TRACING_READ_H

#include "util/data/cursor.h"
#include "util/data/events.h"

/* Gives each tracepoint its format, where there is one. Fails @cur if the section is damaged. */
void tracing_data__read(struct data_events *events, struct cursor *cur);

#endif
