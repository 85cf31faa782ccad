/* SPDX-License-Identifier: GPL-2.0-only */
/* Walks the copy of a user stack that --call-graph dwarf puts in a sample. */
#ifndef UTIL_UNWIND_UNWINDER_H
#define UTIL_UNWIND_UNWINDER_H

#include "util/analyze/maps.h"
#include "util/data/sample.h"

struct unwinder {
	const struct unwind_arch *arch; /* NULL if the recording's has no table here */
	struct hash_map rules;		/* by dso and address */
	struct arena arena;
	bool warned;
};

/* @arch is the recording's, as uname() names it, or "" for this machine's. */
void unwinder__init(struct unwinder *unwinder, const char *arch);
void unwinder__exit(struct unwinder *unwinder);

/*
 * Fills @ips from the innermost frame out. A caller's is the last byte of its call. Returns how
 * many there are, at most @max, or -ENOMEM.
 */
int unwinder__walk(struct unwinder *unwinder, const struct maps *maps, const struct sample *sample,
		   u64 *ips, int max);

/* Returns the user's link register, or 0 if the sample or the architecture has none. */
u64 unwinder__link_register(const struct unwinder *unwinder, const struct sample *sample);

enum return_place {
	RETURN_UNKNOWN, /* the code has no CFI */
	RETURN_NOWHERE, /* it is the outermost function, or a signal's trampoline */
	RETURN_IN_REGISTER,
	RETURN_SAVED,
};

/* Where the code at @ip has its return address. Gives an enum return_place, or -ENOMEM. */
int unwinder__return_place(struct unwinder *unwinder, const struct maps *maps, u64 ip);

#endif
