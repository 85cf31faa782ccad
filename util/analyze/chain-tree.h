/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Merges callchains into a tree. A run of frames that does not branch becomes one node. The tree is
 * built from the root down, so no time is spent on branches that are too light to be shown.
 */
#ifndef UTIL_ANALYZE_CHAIN_TREE_H
#define UTIL_ANALYZE_CHAIN_TREE_H

#include "util/analyze/profile.h"

/* A cursor over a tally's stack: @left frames remain, from @at on, in the direction of @step. */
struct chain {
	struct frame *const *at;
	const u64 *start; /* of the function at @at */
	u32 left;
	s32 step;
	const struct weight *weight;
};

typedef VEC(struct chain) chain_list;

struct chain_node {
	struct chain frames;
	struct weight self; /* of the chains that end here */
	struct weight total;
	const struct chain_node *parent;
	struct chain_node *children; /* sorted as perf sorts branches of equal weight */
	size_t nr_children;
};

/*
 * Builds the tree of @chains in @arena. Returns its root, which has no frames, or NULL when out of
 * memory. Nodes with a period below @min_period are left out. @chains is reordered and advanced, so
 * it cannot be used again.
 */
struct chain_node *chain_tree__build(struct arena *arena, chain_list *chains, u64 min_period);

static inline struct chain chain__new(const struct tally *tally, bool caller_first)
{
	const struct stack *stack = tally->key->stack;
	const u32 first = caller_first && stack->depth ? stack->depth - 1 : 0;

	return (struct chain){
		.at = stack->frames + first,
		.start = tally->starts->frames + first,
		.left = stack->depth,
		.step = caller_first ? -1 : 1,
		.weight = &tally->weight,
	};
}

static inline const struct function *chain__function(const struct chain *chain)
{
	return (*chain->at)->function->original;
}

static inline void chain__advance(struct chain *chain)
{
	chain->at += chain->step;
	chain->start += chain->step;
	chain->left--;
}

#endif
