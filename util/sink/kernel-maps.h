/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the kernel and its modules lie, which readers need in order to name kernel frames. */
#ifndef UTIL_SINK_KERNEL_MAPS_H
#define UTIL_SINK_KERNEL_MAPS_H

#include "util/base/error.h"
#include "util/event/evlist.h"
#include "util/event/synthesize.h"
#include "util/sink/binaries.h"

struct module_map {
	u64 start, end;
	struct binary *binary;
};

struct kernel_maps {
	u64 start, end;			/* of the kernel's own code; 0 if they are hidden */
	VEC(struct module_map) modules; /* by address */
};

bool kernel_maps__are_needed(const struct evlist *evlist);
/* Finds them and writes their records. */
int kernel_maps__synthesize(struct kernel_maps *maps, struct binaries *binaries,
			    const struct synthesizer *to, struct error *err);
/* Marks the modules that any of @ips is in as needed. */
void kernel_maps__note_ips(const struct kernel_maps *maps, const u64 *ips, u64 nr);
void kernel_maps__exit(struct kernel_maps *maps);

#endif
