/* SPDX-License-Identifier: GPL-2.0-only */
/* Lists a recording's build IDs and caches the files, so that symbols resolve after they change. */
#ifndef UTIL_SINK_BUILD_ID_CACHE_H
#define UTIL_SINK_BUILD_ID_CACHE_H

#include "util/sink/binaries.h"

/* Fills @section with HEADER_BUILD_ID, for the kernel, the vDSO and all of @binaries. */
void build_id_cache__list(const struct binaries *binaries, struct buf *section);
/*
 * Copies the vDSO and the binaries that samples need into perf's build-ID cache, and kallsyms too
 * if @with_kallsyms. A failure only prints a warning.
 */
void build_id_cache__store(struct binaries *binaries, bool with_kallsyms);

#endif
