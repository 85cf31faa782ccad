/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns DWARF's account of where a variable is into what a probe can fetch. */
#ifndef UTIL_FETCH_LOCATION_H
#define UTIL_FETCH_LOCATION_H

#include "util/fetch/variables.h"
#include "util/image/debuginfo.h"

struct location_context {
	struct debuginfo *info;
	u64 addr;
	struct instance *host; /* whose frame it is; NULL for a static variable */
};

/*
 * Fills in where @variable, which @die describes, is. Returns whether that is a place in the frame
 * which is given for all of the function, and so does not hold until the frame is set up.
 */
bool location__find(const struct location_context *context, Dwarf_Die *die,
		    struct variable *variable);

#endif
