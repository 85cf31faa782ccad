/* SPDX-License-Identifier: GPL-2.0-only */
/* Synthesizes the MMAP records of the kernel and its modules, which readers need for symbols. */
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
	char name[MODULE_NAME_SIZE + 2]; /* "[module]" */
	bool is_new;			 /* first seen at the last update */
	struct buf symbols;		 /* the annex body that is being built for @late_symbols */
};

struct kernel_maps {
	u64 start, end;			/* the kernel's own text; 0 if addresses are hidden */
	bool has_modules;		/* the kernel supports modules */
	VEC(struct module_map) modules; /* sorted by address */
	bool strayed;	   /* a sample since the last update was outside the kernel's own text */
	long long uevents; /* uevent_seqnum at the last update; loading a module raises it */
	struct buf late_symbols; /* symbol annexes, for modules loaded during the run */
};

bool kernel_maps__are_needed(const struct evlist *evlist);
/* Finds the kernel's text and the modules, and sends their MMAP records to @to. */
int kernel_maps__synthesize(struct kernel_maps *maps, struct binaries *binaries,
			    const struct synthesizer *to, struct error *err);
/* Marks as needed each module that contains one of the @nr addresses in @ips. */
void kernel_maps__note_ips(struct kernel_maps *maps, const u64 *ips, u64 nr);
/*
 * Sends an MMAP record to @to for each newly loaded module, because the kernel writes none. Call it
 * before a round ends. Returns false if no module can have been loaded since the last call.
 */
bool kernel_maps__add_new(struct kernel_maps *maps, struct binaries *binaries,
			  const struct synthesizer *to);
/*
 * Calls kernel_maps__add_new() if a sample of this round may be in a new module, and saves the new
 * modules' symbols in @maps->late_symbols.
 */
void kernel_maps__update(struct kernel_maps *maps, struct binaries *binaries,
			 const struct synthesizer *to);
void kernel_maps__exit(struct kernel_maps *maps);

#endif
