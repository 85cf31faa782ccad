/* SPDX-License-Identifier: GPL-2.0-only */
/* script: prints each sample of an analysis, as text or as JSON. */
#ifndef UTIL_PRINT_SCRIPT_H
#define UTIL_PRINT_SCRIPT_H

#include "util/analyze/analysis.h"
#include "util/base/text-stream.h"
#include "util/print/script-fields.h"

int script__print(struct analysis *analysis, const struct script_conf *conf,
		  struct text_stream *out, struct error *err);

#endif
