/* SPDX-License-Identifier: GPL-2.0-only */
/* Resolves a probe point to places in an image. */
#ifndef UTIL_IMAGE_POINT_SEARCH_H
#define UTIL_IMAGE_POINT_SEARCH_H

#include "util/image/places.h"
#include "util/spec/probe-point.h"

/*
 * Adds the places that @point means in @image to @places. On success there is at least one. Returns
 * -ENOENT if no function has the name.
 */
int point_search__find(places_t *places, struct image *image, const struct perf_probe_point *point,
		       struct error *err);

#endif
