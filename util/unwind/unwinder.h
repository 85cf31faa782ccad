/* SPDX-License-Identifier: GPL-2.0-only */
/* Unwinds the copy of the user stack in a sample (PERF_SAMPLE_STACK_USER). */
#ifndef UTIL_UNWIND_UNWINDER_H
#define UTIL_UNWIND_UNWINDER_H

#include "util/unwind/cfi-table.h"
#include "util/unwind/cuts.h"

/* The code that is mapped in the sampled process. */
struct code_space {
	u64 version; /* spaces with equal versions have the same code */
	/*
	 * Returns the rule for @ip, or NULL when out of memory. The rule must stay valid as long as
	 * this version is in use.
	 */
	const struct cfi_rule *(*find_rule)(const struct code_space *space, u64 ip);
};

#define RECENT_RULES_BITS 13

struct recent_rule {
	u64 ip, version;
	const struct cfi_rule *rule;
};

/* To initialize, set @arch and leave the rest zero. */
struct unwinder {
	const struct unwind_arch *arch;
	/* Stop at a return address outside any code, and omit it: the word may be a secret. */
	bool only_code;
	struct recent_rule recent[1 << RECENT_RULES_BITS];
};

/* Returns the rule for @ip in @space, through a cache, or NULL when out of memory. */
const struct cfi_rule *unwinder__rule(struct unwinder *unwinder, const struct code_space *space,
				      u64 ip);

/*
 * Unwinds @sample, which must have the registers of 64-bit code. Fills @ips, innermost frame first.
 * A caller's address is the last byte of its call instruction. Sets @cut to the reason if the stack
 * is incomplete. Returns the number of frames, at most @max, or -ENOMEM.
 */
int unwinder__walk(struct unwinder *unwinder, const struct code_space *space,
		   const struct sample *sample, u64 *ips, int max, enum stack_cut *cut);

/*
 * Finds the caller that a frame-pointer walk skips when the innermost function has no frame record
 * at the sampled address. Returns that function's return address, or 0 if no caller is skipped.
 * @sample must be of 64-bit code on x86-64.
 */
u64 unwinder__skipped_caller(struct unwinder *unwinder, const struct code_space *space,
			     const struct sample *sample);

#endif
