/* SPDX-License-Identifier: GPL-2.0-only */
/* From a probe point to the places in an image that it means. */
#ifndef UTIL_IMAGE_POINT_SEARCH_H
#define UTIL_IMAGE_POINT_SEARCH_H

#include "util/image/places.h"
#include "util/spec/probe-point.h"

/* Finds at least one. No function of the name is -ENOENT. */
int point_search__find(places_t *places, struct image *image, const struct perf_probe_point *point,
		       struct error *err);

#endif
