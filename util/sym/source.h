/* SPDX-License-Identifier: GPL-2.0-only */
/* Uses DWARF to map an address to its source line and to the functions that are inlined there. */
#ifndef UTIL_SYM_SOURCE_H
#define UTIL_SYM_SOURCE_H

#include <elfutils/libdw.h>

#include "util/base/hash-map.h"
#include "util/base/vec.h"

struct code_range {
	u64 start;
	u64 end;
	Dwarf_Die die;
};

typedef VEC(struct code_range) code_ranges;

/* Set @dwarf and @title, and leave the rest zero. Each unit is indexed when it is first needed. */
struct source {
	Dwarf *dwarf;
	const char *title; /* names the file in warnings */
	bool indexed, warned;
	code_ranges units;
	struct hash_map functions; /* from a unit's offset to its code_ranges */
};

/* The strings are valid as long as the Dwarf handle is. */
struct source_frame {
	const char *function; /* may be mangled; NULL in the outermost frame */
	const char *file;     /* NULL if unknown */
	int line;
};

#define SOURCE_MAX_FRAMES 64

/* Fills @frames for @addr, innermost first. Returns the number of frames, or -ENOMEM. */
int source__frames(struct source *source, u64 addr, struct source_frame frames[SOURCE_MAX_FRAMES]);
/* Frees the indexes. The caller still owns @source->dwarf. */
void source__exit(struct source *source);

#endif
