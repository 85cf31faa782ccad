/* SPDX-License-Identifier: GPL-2.0-only */
/* Lists a recording's build IDs, and keeps the files, so that it resolves after they change. */
#ifndef UTIL_SINK_BUILD_ID_CACHE_H
#define UTIL_SINK_BUILD_ID_CACHE_H

#include "util/sink/binaries.h"

/* Fills the BUILD_ID feature: the kernel, the vDSO, and every binary. */
void build_id_cache__list(const struct binaries *binaries, struct buf *section);
/* Copies what samples need into perf's cache. What cannot be copied gets a warning. */
void build_id_cache__store(struct binaries *binaries, bool with_kallsyms);

#endif
