/* SPDX-License-Identifier: GPL-2.0-only */
/* The unwinder's view of a recorded process: the CFI of the dsos in its maps. */
#ifndef UTIL_ANALYZE_MAPPED_CFI_H
#define UTIL_ANALYZE_MAPPED_CFI_H

#include "util/analyze/maps.h"
#include "util/unwind/unwinder.h"

/* Set the unwinder's arch, and leave the rest zero. */
struct mapped_cfi {
	struct unwinder unwinder;
	struct code_space space;
	const struct maps *maps;
	struct hash_map tables; /* by dso */
};

/* What it returns lasts until the next call. */
const struct code_space *mapped_cfi__space(struct mapped_cfi *cfi, const struct maps *maps);
void mapped_cfi__exit(struct mapped_cfi *cfi);

#endif
