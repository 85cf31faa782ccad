/* SPDX-License-Identifier: GPL-2.0-only */
/* Walks the copy of a user stack in a sample. */
#ifndef UTIL_UNWIND_UNWINDER_H
#define UTIL_UNWIND_UNWINDER_H

#include "util/unwind/cfi-table.h"
#include "util/unwind/cuts.h"

/* The code of the process whose stack it is. */
struct code_space {
	u64 version; /* two with the same version have the same code */
	/* Returns NULL when out of memory. A rule lasts as long as its version is in use. */
	const struct cfi_rule *(*find_rule)(const struct code_space *space, u64 ip);
};

#define RECENT_RULES_BITS 13

struct recent_rule {
	u64 ip, version;
	const struct cfi_rule *rule;
};

/* Set @arch, and leave the rest zero. */
struct unwinder {
	const struct unwind_arch *arch;
	/* A word that is no address of code may be a secret, so it ends the walk unseen. */
	bool only_code;
	struct recent_rule recent[1 << RECENT_RULES_BITS];
};

/* Returns NULL when out of memory. */
const struct cfi_rule *unwinder__rule(struct unwinder *unwinder, const struct code_space *space,
				      u64 ip);

/*
 * For a sample with the registers of 64-bit code. Fills @ips from the innermost frame out. A
 * caller's is the last byte of its call. Returns how many there are, at most @max, or -ENOMEM.
 */
int unwinder__walk(struct unwinder *unwinder, const struct code_space *space,
		   const struct sample *sample, u64 *ips, int max, enum stack_cut *cut);

/*
 * For the same on x86-64: gives the return address of the innermost function if that has no frame
 * record at this place, so that frame pointers lead past its caller. Else gives 0.
 */
u64 unwinder__skipped_caller(struct unwinder *unwinder, const struct code_space *space,
			     const struct sample *sample);

#endif
