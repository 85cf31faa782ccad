/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the copies of a function by its name, such that each call enters exactly one. */
#ifndef UTIL_IMAGE_FUNCTION_SEARCH_H
#define UTIL_IMAGE_FUNCTION_SEARCH_H

#include "util/image/places.h"
#include "util/spec/probe-point.h"

/* Adds their entries, whatever offset or line @point has. No such function is -ENOENT. */
int function_search__add_entries(places_t *places, struct image *image,
				 const struct perf_probe_point *point, struct error *err);

#endif
