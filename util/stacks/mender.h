/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds the correct callchain of one sample from what the kernel recorded in it. */
#ifndef UTIL_STACKS_MENDER_H
#define UTIL_STACKS_MENDER_H

#include "util/stacks/timeline.h"
#include "util/unwind/unwinder.h"

/* More callchain entries than fit in any record. */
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
	u64 calls_known_since;	 /* evlist.calls may have lost samples before this time */

	/* The state of the sample that was last passed to mender__begin(). */
	struct code_space space;
	struct code_epoch code;
	const u8 *original_stack; /* the unpatched stack copy; NULL if nothing was patched */
	u64 patched[UINT16_MAX / sizeof(u64) + 1];
};

/*
 * Call this first for each sample. If uretprobes have replaced return addresses in @record, this
 * makes a copy with the real addresses restored, and points @sample into the copy. Returns the
 * record that @sample points into.
 */
const union perf_event *mender__begin(struct mender *mender, struct sample *sample,
				      const union perf_event *record);
/* Fills @chain with at most @max frames: the kernel's, then those unwound from the stack copy. */
void mender__unwind(struct mender *mender, const struct sample *sample, size_t max,
		    struct mended_chain *chain);
/*
 * Repairs the frame-pointer callchain of @sample, which must already be in @chain. @at_uprobe says
 * that the sample may have been taken at a uprobe.
 */
void mender__mend(struct mender *mender, const struct sample *sample, bool at_uprobe,
		  struct mended_chain *chain);

#endif
