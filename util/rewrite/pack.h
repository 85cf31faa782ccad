/* SPDX-License-Identifier: GPL-2.0-only */
/* pack: copies a recording, adds every name that readers need, and leaves out the stack dumps. */
#ifndef UTIL_REWRITE_PACK_H
#define UTIL_REWRITE_PACK_H

#include "util/analyze/analysis.h"

struct pack_result {
	u64 samples;
	u64 size;
};

/* Sets up @conf for the analysis that is passed to pack__write(). */
void pack__configure(struct analysis_conf *conf);
/*
 * Reads all of @analysis, and writes the packed recording to @path. If the input is damaged,
 * nothing is written and 0 is still returned: the reader holds the damage for the caller to report.
 */
int pack__write(struct analysis *analysis, const char *path, struct pack_result *result,
		struct error *err);

#endif
