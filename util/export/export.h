/* SPDX-License-Identifier: GPL-2.0-only */
/* The formats of other viewers. */
#ifndef UTIL_EXPORT_EXPORT_H
#define UTIL_EXPORT_EXPORT_H

#include "util/analyze/analysis.h"
#include "util/base/text-stream.h"

/* Each reads the rest of @analysis, and writes it to @out. */
int firefox__export(struct analysis *analysis, struct text_stream *out, struct error *err);
int chrome_trace__export(struct analysis *analysis, struct text_stream *out, struct error *err);

#endif
