/* SPDX-License-Identifier: GPL-2.0-only */
/* Suggests the names that are nearest to a misspelled one. */
#ifndef UTIL_BASE_NEAREST_H
#define UTIL_BASE_NEAREST_H

#include "util/base/error.h"

#define NEAREST_NAMES 5
#define NEAREST_FAR   1000

struct near_name {
	char *name; /* NULL if this entry is unused */
	size_t distance;
};

/* The best candidates so far, nearest first. A zeroed struct has none. */
struct nearest {
	struct near_name best[NEAREST_NAMES];
};

/*
 * Returns how far @name is from @wanted. Likely typos are nearest, then longer names that contain
 * @wanted. Any other name gets NEAREST_FAR.
 */
size_t nearest__distance(const char *wanted, const char *name);
/* Keeps @new if it is among the nearest. Takes ownership of @new.name in either case. */
void nearest__offer(struct nearest *nearest, struct near_name new);
/* Sets @err's hint to the names, if there are any, and frees them. Returns whether there were. */
bool nearest__hint(struct nearest *nearest, struct error *err);

#endif
