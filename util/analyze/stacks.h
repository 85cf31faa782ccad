/* SPDX-License-Identifier: GPL-2.0-only */
/* From a sample to the frames of its stack. */
#ifndef UTIL_ANALYZE_STACKS_H
#define UTIL_ANALYZE_STACKS_H

#include "util/analyze/frames.h"
#include "util/unwind/unwinder.h"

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
	struct unwinder unwinder;
	u64 *unwound;
	size_t nr_unwound;
	VEC(u64) mended; /* a callchain with the link register put in */
	VEC(struct frame *) found;
	struct hash_map kept;
};

/* @stacks must be zeroes. These three give 0 or -ENOMEM. */
int stacks__init(struct stacks *stacks, const struct stack_conf *conf, struct machine *machine,
		 const char *arch);
/* Fills @unwound, if the sample has a copy of its user stack. */
int stacks__unwind(struct stacks *stacks, const struct maps *maps, const struct sample *sample);
/* @stack lasts until the next call. */
int stacks__resolve(struct stacks *stacks, const struct maps *maps, const struct sample *sample,
		    struct stack *stack);

/* Returns a lasting copy of the stack last resolved, or NULL. Equal ones are the same pointer. */
const struct stack *stacks__keep(struct stacks *stacks);
void stacks__exit(struct stacks *stacks);

#endif
