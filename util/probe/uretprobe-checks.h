/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A return probe replaces the return address with the kernel's own, and expects calls to return
 * once each, in order. This knows the code that does otherwise, or that uses the address.
 */
#ifndef UTIL_PROBE_URETPROBE_CHECKS_H
#define UTIL_PROBE_URETPROBE_CHECKS_H

#include "util/code/machine-code.h"
#include "util/image/places.h"
#include "util/image/user-image.h"
#include "util/spec/probe-point.h"

struct return_hazards {
	struct hash_map by_address; /* since a function may be probed under any of its names */
	bool glob;		    /* so the user has not asked for any one function */
};

/* Gives 0 or -ENOMEM. Call return_hazards__exit() whatever the result. */
int return_hazards__init(struct return_hazards *hazards, const struct user_image *binary,
			 bool glob);
/* Why a return probe at @place would break the program, as a constant; or NULL. */
const char *return_hazards__why(const struct return_hazards *hazards, struct machine_code *code,
				const struct place *place);
/* Whether any return probe at @places may break it: by Go, exceptions or switches of stacks. */
bool return_hazards__in_file(const struct user_image *binary, const places_t *places);
/* Warns of what may break it. */
void return_hazards__warn(const struct return_hazards *hazards, const struct user_image *binary,
			  const struct perf_probe_point *point, const places_t *places);
void return_hazards__exit(struct return_hazards *hazards);

#endif
