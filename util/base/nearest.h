/* SPDX-License-Identifier: GPL-2.0-only */
/* The names that a misspelt one may have meant. */
#ifndef UTIL_BASE_NEAREST_H
#define UTIL_BASE_NEAREST_H

#include "util/base/error.h"

#define NEAREST_NAMES 5
#define NEAREST_FAR   1000

struct near_name {
	char *name; /* or NULL */
	size_t distance;
};

/* All zeroes has none. */
struct nearest {
	struct near_name best[NEAREST_NAMES];
};

/* Slips of the finger rank first, then longer names that hold @wanted. The rest are NEAREST_FAR. */
size_t nearest__distance(const char *wanted, const char *name);
/* Takes over @new.name. */
void nearest__offer(struct nearest *nearest, struct near_name new);
/* Gives @err a hint with the names, if there are any, and frees them. */
bool nearest__hint(struct nearest *nearest, struct error *err);

#endif
