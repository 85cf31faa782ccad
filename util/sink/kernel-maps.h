/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the kernel and its modules lie, which readers need in order to name kernel frames. */
#ifndef UTIL_SINK_KERNEL_MAPS_H
#define UTIL_SINK_KERNEL_MAPS_H

#include "util/base/error.h"
#include "util/event/evlist.h"
#include "util/event/synthesize.h"
#include "util/sink/binaries.h"
#include "util/sym/modules.h"

struct module_map {
	u64 start, end;
	struct binary *binary;
	char name[MODULE_NAME_SIZE + 2]; /* in brackets */
	bool is_new;			 /* at the last update */
	struct buf symbols;		 /* a body for @late_symbols, while it is being made */
};

struct kernel_maps {
	u64 start, end;			/* of the kernel's own code; 0 if they are hidden */
	bool has_modules;		/* the kernel can load them */
	VEC(struct module_map) modules; /* by address */
	bool strayed;	   /* a sample since the last update was outside the kernel's own code */
	long long uevents; /* how many the kernel had sent at the last update; a module sends one */
	struct buf late_symbols; /* annexes, for modules that came during the run */
};

bool kernel_maps__are_needed(const struct evlist *evlist);
/* Finds them and writes their records. */
int kernel_maps__synthesize(struct kernel_maps *maps, struct binaries *binaries,
			    const struct synthesizer *to, struct error *err);
/* Marks the modules that any of @ips is in as needed. */
void kernel_maps__note_ips(struct kernel_maps *maps, const u64 *ips, u64 nr);
/*
 * The kernel has no record for a module that is loaded, so this writes one for each that is new.
 * Call it before a round ends. Returns false if there can be none.
 */
bool kernel_maps__add_new(struct kernel_maps *maps, struct binaries *binaries,
			  const struct synthesizer *to);
/* The same if the round's samples may be in one, whose symbols then go into @late_symbols. */
void kernel_maps__update(struct kernel_maps *maps, struct binaries *binaries,
			 const struct synthesizer *to);
void kernel_maps__exit(struct kernel_maps *maps);

#endif
