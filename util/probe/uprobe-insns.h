/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds an instruction for each uprobe that the kernel takes, and runs rightly. */
#ifndef UTIL_PROBE_UPROBE_INSNS_H
#define UTIL_PROBE_UPROBE_INSNS_H

#include "util/code/machine-code.h"
#include "util/image/places.h"
#include "util/image/user-image.h"

/* Why a place cannot have its probe. */
struct objection {
	const char *why; /* a constant, or NULL if there is none */
	bool harms;	 /* so force=yes overrides it */
};

struct uprobe_insns {
	struct user_image *binary;
	struct machine_code *code;
	const places_t *places;
	bool is_go, retprobe;
	struct hash_map trials; /* the kernel's answers, by opcode */
};

/* Sets place->skipped where a later instruction makes the same probe, and a better one. */
struct objection uprobe_insns__settle(struct uprobe_insns *insns, struct place *place);
void uprobe_insns__exit(struct uprobe_insns *insns);

#endif
