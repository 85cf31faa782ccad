/* SPDX-License-Identifier: GPL-2.0-only */
/* Chooses an instruction for each uprobe that the kernel both accepts and executes correctly. */
#ifndef UTIL_PROBE_UPROBE_INSNS_H
#define UTIL_PROBE_UPROBE_INSNS_H

#include "util/code/machine-code.h"
#include "util/image/places.h"
#include "util/image/user-image.h"

/* The reason why a place cannot be probed. */
struct objection {
	const char *why; /* a static string, or NULL if there is no objection */
	bool harms;	 /* the probe would harm the program; force=yes overrides this */
};

struct uprobe_insns {
	struct user_image *binary;
	struct machine_code *code;
	const places_t *places;
	bool is_go, retprobe;
	struct hash_map trials; /* cached results of uprobe_trial__run(), by opcode */
};

/*
 * Checks the instruction at @place. If a later instruction is equivalent and better to probe, moves
 * the probe there by setting place->skipped. Returns an objection, whose why is NULL if the place
 * can be probed.
 */
struct objection uprobe_insns__settle(struct uprobe_insns *insns, struct place *place);
void uprobe_insns__exit(struct uprobe_insns *insns);

#endif
