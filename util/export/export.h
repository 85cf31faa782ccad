/* SPDX-License-Identifier: GPL-2.0-only */
/* Exports a recording for Firefox Profiler, or for Perfetto and other Chrome trace viewers. */
#ifndef UTIL_EXPORT_EXPORT_H
#define UTIL_EXPORT_EXPORT_H

#include "util/analyze/analysis.h"
#include "util/base/text-stream.h"

/* Each function reads the remaining samples of @analysis, and writes its format to @out. */
int firefox__export(struct analysis *analysis, struct text_stream *out, struct error *err);
int chrome_trace__export(struct analysis *analysis, struct text_stream *out, struct error *err);

#endif
