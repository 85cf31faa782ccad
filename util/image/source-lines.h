/* SPDX-License-Identifier: GPL-2.0-only */
/* Uses DWARF line tables to find the code of a source line, and instruction boundaries. */
#ifndef UTIL_IMAGE_SOURCE_LINES_H
#define UTIL_IMAGE_SOURCE_LINES_H

#include "util/image/debuginfo.h"
#include "util/image/places.h"

/* Returns whether @path matches @wanted, which is a glob or the trailing part of a path. */
bool source_file__matches(const char *wanted, const char *path);

/*
 * Adds to @places the first address of @file:@line in each copy of the function that has the line.
 * If @only is not NULL, only that function is searched.
 */
int source_lines__add_places(places_t *places, struct image *image, const char *file, u32 line,
			     Dwarf_Die *only, struct error *err);

/*
 * Finds the known instruction boundaries around @addr. Sets *@before to the last one at or before
 * @addr, and *@after to the first one after it, or to 0. Returns false if no line table covers
 * @addr.
 */
bool source_lines__bracket(struct debuginfo *info, u64 addr, u64 *before, u64 *after);

#endif
