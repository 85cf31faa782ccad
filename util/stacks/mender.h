/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes the right callchain of what the kernel has put in one sample. */
#ifndef UTIL_STACKS_MENDER_H
#define UTIL_STACKS_MENDER_H

#include "util/stacks/timeline.h"
#include "util/unwind/unwinder.h"

/* More than a record has room for. */
#define CHAIN_ENTRIES_MAX (UINT16_MAX / sizeof(u64) + 8)

struct mended_chain {
	u64 ips[CHAIN_ENTRIES_MAX];
	size_t nr;
	enum stack_cut cut;
};

struct mender {
	struct unwinder unwinder;
	struct timeline timeline;
	bool kernel_adds_caller; /* see kernel_walk__adds_caller() */
	u64 calls_known_since;	 /* samples of earlier calls may have been lost */

	/* Of the sample that was last given to mender__begin(). */
	struct code_space space;
	struct code_epoch code;
	const u8 *original_stack; /* or NULL if no trampoline was replaced in it */
	u64 patched[UINT16_MAX / sizeof(u64) + 1];
};

/*
 * Comes first for each sample. Where return probes have replaced return addresses, it makes
 * @sample point into a copy of @record that has them back. Returns the record that it points into.
 */
const union perf_event *mender__begin(struct mender *mender, struct sample *sample,
				      const union perf_event *record);
/* Fills @chain with at most @max frames: those of the kernel, and those unwound from the copy. */
void mender__unwind(struct mender *mender, const struct sample *sample, size_t max,
		    struct mended_chain *chain);
/* For a callchain by frame pointers, which is in @chain already. */
void mender__mend(struct mender *mender, const struct sample *sample, bool at_uprobe,
		  struct mended_chain *chain);

#endif
