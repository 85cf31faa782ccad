// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/chain-tree.h"

/* Chains that have ended sort first. The rest sort by dso, then by descending address. */
static int compare_chains(const void *left, const void *right)
{
	const struct chain *first = left, *second = right;
	const struct function *a, *b;

	if (!first->left || !second->left)
		return !!first->left - !!second->left;
	a = chain__function(first);
	b = chain__function(second);
	if (a == b)
		return COMPARE(*second->start, *first->start);
	if (a->inlined != b->inlined)
		return a->inlined - b->inlined;
	if (a->inlined)
		return strcmp(b->name, a->name);
	if (a->dso != b->dso)
		return (int)(a->dso ? a->dso->index : 0) - (int)(b->dso ? b->dso->index : 0);
	if (*first->start != *second->start)
		return *first->start < *second->start ? 1 : -1;
	return !a->name != !b->name ? !a->name - !b->name : a->level - b->level;
}

/* Functions without a name are the same if they are shown alike. */
static bool is_same_function(const struct chain *first, const struct chain *second)
{
	const struct function *a = chain__function(first), *b = chain__function(second);

	if (a->name || b->name)
		return a == b;
	return a->dso == b->dso && a->level == b->level && *first->start == *second->start;
}

/* Returns how many of the leading @chains have the same next function. @total gets their weight. */
static size_t measure_branch(const struct chain *chains, size_t nr, struct weight *total)
{
	size_t len = 0;

	*total = (struct weight){};
	while (len < nr && chains[len].left && is_same_function(&chains[len], chains))
		weight__add(total, *chains[len++].weight);
	return len;
}

/* Advances @chains past the frames that they all share, and gives those frames to @node. */
static void take_common_frames(struct chain_node *node, struct chain *chains, size_t nr)
{
	struct weight unused;

	node->frames = chains[0];
	node->frames.left = 0;
	do {
		for (size_t i = 0; i < nr; i++)
			chain__advance(&chains[i]);
		node->frames.left++;
	} while (measure_branch(chains, nr, &unused) == nr);
}

static int add_children(struct arena *arena, struct chain_node *node, struct chain *chains,
			size_t nr, u64 min_period)
{
	size_t wanted = 0, len;
	struct weight total;

	qsort(chains, nr, sizeof(*chains), compare_chains);
	for (; nr && !chains->left; chains++, nr--)
		weight__add(&node->self, *chains->weight);
	for (size_t at = 0; at < nr; at += len) {
		len = measure_branch(chains + at, nr - at, &total);
		wanted += total.period >= min_period;
	}
	node->children = arena__alloc(arena, wanted * sizeof(*node));
	if (!node->children)
		return -ENOMEM;
	for (size_t at = 0; at < nr; at += len) {
		struct chain_node *child = &node->children[node->nr_children];

		len = measure_branch(chains + at, nr - at, &total);
		if (total.period < min_period)
			continue;
		node->nr_children++;
		child->parent = node;
		child->total = total;
		take_common_frames(child, chains + at, len);
		if (add_children(arena, child, chains + at, len, min_period))
			return -ENOMEM;
	}
	return 0;
}

struct chain_node *chain_tree__build(struct arena *arena, chain_list *chains, u64 min_period)
{
	struct chain_node *root = arena__alloc(arena, sizeof(*root));

	if (!root || !chains->nr)
		return root;
	return add_children(arena, root, chains->items, chains->nr, min_period) ? NULL : root;
}
