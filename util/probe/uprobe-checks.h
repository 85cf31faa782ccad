/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Checks for the ways in which a uprobe can break the traced program or miscount its hits. The
 * kernel checks for none of them.
 */
#ifndef UTIL_PROBE_UPROBE_CHECKS_H
#define UTIL_PROBE_UPROBE_CHECKS_H

#include "util/image/places.h"
#include "util/image/user-image.h"
#include "util/spec/probe-point.h"

/*
 * Removes from @places, with a warning, each place that the kernel would refuse, and each place
 * where a probe would harm the program unless @point has force=yes. Fails if no place remains. Also
 * warns about probes that might do harm.
 */
int uprobe__check_places(struct user_image *binary, const struct perf_probe_point *point,
			 places_t *places, struct error *err);

#endif
