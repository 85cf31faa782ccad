/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives the unwinder the call frame information (CFI) of the dsos in a recorded process's maps. */
#ifndef UTIL_ANALYZE_MAPPED_CFI_H
#define UTIL_ANALYZE_MAPPED_CFI_H

#include "util/analyze/maps.h"
#include "util/unwind/unwinder.h"

/* Set @unwinder.arch, and leave the rest zero. */
struct mapped_cfi {
	struct unwinder unwinder;
	bool only_exact; /* a walk fails, as if out of memory, at code that has no rule */
	struct code_space space;
	const struct maps *maps;
	struct hash_map tables; /* CFI tables by dso index */
};

/* Returns the unwinder's view of @maps. It is valid until the next call. */
const struct code_space *mapped_cfi__space(struct mapped_cfi *cfi, const struct maps *maps);
void mapped_cfi__exit(struct mapped_cfi *cfi);

#endif
