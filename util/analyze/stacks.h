/* SPDX-License-Identifier: GPL-2.0-only */
/* From a sample to the frames of its stack. */
#ifndef UTIL_ANALYZE_STACKS_H
#define UTIL_ANALYZE_STACKS_H

#include "util/analyze/frames.h"
#include "util/analyze/mapped-cfi.h"

struct stack {
	struct frame *own;	     /* at the sample's ip */
	struct frame *const *frames; /* its callchain, from the innermost out */
	u32 depth;
};

struct stack_conf {
	bool callchains;
	bool inlines; /* in DWARF stacks */
	u32 max_depth;
};

struct stacks {
	struct stack_conf conf;
	struct frames frames;
	struct mapped_cfi cfi; /* whose arch is NULL if the recording's has no table here */
	bool warned_of_arch;
	u64 lbr_depth;
	struct cut_counts cuts;

	/* What stacks__unwind() has found. */
	u64 *unwound; /* the user frames of a copy of the stack, or of an LBR call stack */
	size_t nr_unwound;
	size_t nr_recorded; /* the entries of the callchain that come before those */
	u64 link;	    /* the user's link register, or 0 */
	enum stack_cut cut;

	VEC(u64) mended; /* a callchain with the link register put in */
	VEC(struct frame *) found;
	struct hash_map kept;
};

/* @stacks must be zeroes. These four give 0 or -ENOMEM. */
int stacks__init(struct stacks *stacks, const struct stack_conf *conf, struct machine *machine,
		 const struct reader *reader);
/* Finds the addresses of the sample's stack, and counts it in @cuts. */
int stacks__unwind(struct stacks *stacks, const struct maps *maps, const struct sample *sample);
/* Does that, and names them. @stack lasts until the next call. */
int stacks__resolve(struct stacks *stacks, const struct maps *maps, const struct sample *sample,
		    struct stack *stack);
/* The same for a sample that has been counted. */
int stacks__resolve_again(struct stacks *stacks, const struct maps *maps,
			  const struct sample *sample, struct stack *stack);

/*
 * After any of those: gives the entries of the sample's callchain that come before @unwound, with
 * the link register put in if need be. They last until the next call. Gives 0 or -ENOMEM.
 */
int stacks__recorded(struct stacks *stacks, const struct maps *maps, const struct sample *sample,
		     const u64 **entries, size_t *nr_entries);

/* Returns a lasting copy of the stack last resolved, or NULL. Equal ones are the same pointer. */
const struct stack *stacks__keep(struct stacks *stacks);
void stacks__exit(struct stacks *stacks);

#endif
