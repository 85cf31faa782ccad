/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From a sample to its stack. Most samples repeat a stack, and then cost one look-up: by their raw
 * addresses, together with the version of the maps that those are to be read in.
 */
#ifndef UTIL_ANALYZE_STACKS_H
#define UTIL_ANALYZE_STACKS_H

#include "util/analyze/frames.h"
#include "util/analyze/unwind.h"

/* Equal ones are the same pointer. */
struct stack {
	struct frame *own;	     /* at the sample's ip */
	struct frame *const *frames; /* its callchain, from the innermost out */
	u32 depth;
	bool repeated; /* more than one sample has had it */
	struct memo memo;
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
	struct hash_map by_address; /* a cache */
	struct hash_map by_frames;
	u64 *key;
	VEC(struct frame *) found;
};

/* @stacks must be zeroes. Gives 0 or -ENOMEM. */
int stacks__init(struct stacks *stacks, const struct stack_conf *conf, struct machine *machine,
		 const char *arch);
void stacks__exit(struct stacks *stacks);

/* Returns NULL when out of memory. */
struct stack *stacks__find(struct stacks *stacks, const struct thread *thread,
			   const struct sample *sample);
/* Forgets every stack, though no frame, if they take much memory. For callers that keep none. */
void stacks__trim(struct stacks *stacks);

#endif
