/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The ways in which a uprobe can break its target or miscount, none of
 * which the kernel checks for.
 */
#ifndef UTIL_PROBE_UPROBE_CHECKS_H
#define UTIL_PROBE_UPROBE_CHECKS_H

#include "util/image/places.h"
#include "util/image/user-image.h"
#include "util/spec/probe-point.h"

/*
 * Takes out of @places, with a warning, those that the kernel would refuse and those that would do
 * harm, unless that is forced. Fails if none is left. Also warns of what may do harm.
 */
int uprobe__check_places(struct user_image *binary, const struct perf_probe_point *point,
			 places_t *places, struct error *err);

#endif
