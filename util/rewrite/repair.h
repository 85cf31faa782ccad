/* SPDX-License-Identifier: GPL-2.0-only */
/* repair: finishes, in place, a recording whose recorder was killed. */
#ifndef UTIL_REWRITE_REPAIR_H
#define UTIL_REWRITE_REPAIR_H

#include "util/base/error.h"

struct repair_result {
	bool was_whole; /* the file was already finished, and is unchanged */
	u64 samples;
	u64 cut; /* bytes of a partly written last record or trailer */
};

/* Repairs @path. @force accepts another user's file, as in reader__open(). */
int repair__file(const char *path, bool force, struct repair_result *result, struct error *err);

#endif
