/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds the code that a uretprobe would break. A uretprobe replaces the return address with that of
 * the kernel's trampoline. It expects each call to return exactly once, in stack order. Code that
 * returns in another way, or that uses its return address, is a hazard.
 */
#ifndef UTIL_PROBE_URETPROBE_CHECKS_H
#define UTIL_PROBE_URETPROBE_CHECKS_H

#include "util/code/machine-code.h"
#include "util/image/places.h"
#include "util/image/user-image.h"
#include "util/spec/probe-point.h"

struct return_hazards {
	struct hash_map by_address; /* keyed by address, since a function can have aliases */
	bool glob;		    /* the probe point is a glob, not one named function */
};

/*
 * Finds the known hazardous functions in @binary. Returns 0 or -ENOMEM. Call return_hazards__exit()
 * in either case.
 */
int return_hazards__init(struct return_hazards *hazards, const struct user_image *binary,
			 bool glob);
/* Returns a static string that says why a uretprobe at @place would break the program, or NULL. */
const char *return_hazards__why(const struct return_hazards *hazards, struct machine_code *code,
				const struct place *place);
/*
 * Returns whether a uretprobe at @places may break @binary, because the file is Go code, uses
 * exceptions or switches stacks.
 */
bool return_hazards__in_file(const struct user_image *binary, const places_t *places);
/* Warns about uretprobes at @places that might break the program but are not refused. */
void return_hazards__warn(const struct return_hazards *hazards, const struct user_image *binary,
			  const struct perf_probe_point *point, const places_t *places);
void return_hazards__exit(struct return_hazards *hazards);

#endif
