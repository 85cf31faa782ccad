/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the copies of a function by name, chosen so that each call enters exactly one of them. */
#ifndef UTIL_IMAGE_FUNCTION_SEARCH_H
#define UTIL_IMAGE_FUNCTION_SEARCH_H

#include "util/image/places.h"
#include "util/spec/probe-point.h"

/*
 * Adds the entry of each copy of point->function to @places. The offset and the line of @point are
 * not applied. Returns -ENOENT if @image has no such function.
 */
int function_search__add_entries(places_t *places, struct image *image,
				 const struct perf_probe_point *point, struct error *err);

#endif
