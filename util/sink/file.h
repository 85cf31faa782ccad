/* SPDX-License-Identifier: GPL-2.0-only */
/* The sink of record: a perf.data, the build-ID cache, and the closing lines. */
#ifndef UTIL_SINK_FILE_H
#define UTIL_SINK_FILE_H

#include "util/sink/sink.h"

/* The two halves of its finish(): making the file whole, and then the closing lines. */
int file_sink__close(struct sink *sink, struct error *err);
int file_sink__report(struct sink *sink, struct error *err);

#endif
