/* SPDX-License-Identifier: GPL-2.0-only */
/* What DWARF's line tables know: where a line's code is, and where instructions start. */
#ifndef UTIL_IMAGE_SOURCE_LINES_H
#define UTIL_IMAGE_SOURCE_LINES_H

#include "util/image/debuginfo.h"
#include "util/image/places.h"

/* Whether the user's @wanted, a glob or the end of a path, means the file @path. */
bool source_file__matches(const char *wanted, const char *path);

/*
 * Adds the start of the line's code in each copy of its function. With @only, that is the one
 * function to look in.
 */
int source_lines__add_places(places_t *places, struct image *image, const char *file, u32 line,
			     Dwarf_Die *only, struct error *err);

/*
 * Finds the nearest addresses that are known to start an instruction: *@before is @addr or less,
 * and *@after is more, or 0. False if no line table covers @addr.
 */
bool source_lines__bracket(struct debuginfo *info, u64 addr, u64 *before, u64 *after);

#endif
