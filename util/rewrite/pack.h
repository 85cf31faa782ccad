/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes a recording again, with all the names that readers need of it, and no stack memory. */
#ifndef UTIL_REWRITE_PACK_H
#define UTIL_REWRITE_PACK_H

#include "util/analyze/analysis.h"

struct pack_result {
	u64 samples;
	u64 size;
};

/* Sets what a pass for pack__write() needs. */
void pack__configure(struct analysis_conf *conf);
/*
 * Reads all of @analysis into a new file at @path. Damage in the recording is no error here, but
 * then nothing is written.
 */
int pack__write(struct analysis *analysis, const char *path, struct pack_result *result,
		struct error *err);

#endif
