/* SPDX-License-Identifier: GPL-2.0-only */
/* Translates a variable's DWARF location into a fetch that a probe can perform. */
#ifndef UTIL_FETCH_LOCATION_H
#define UTIL_FETCH_LOCATION_H

#include "util/fetch/variables.h"
#include "util/image/debuginfo.h"

struct location_context {
	struct debuginfo *info;
	u64 addr;
	struct instance *host; /* the function that owns the frame; NULL for a static variable */
};

/*
 * Sets the location of @variable at context->addr from @die, or else variable->missing. Returns
 * true if DWARF gives one stack slot for the whole function. Such a location is not valid until the
 * function's prologue has set up the frame.
 */
bool location__find(const struct location_context *context, Dwarf_Die *die,
		    struct variable *variable);

#endif
