// SPDX-License-Identifier: GPL-2.0-only
/*
 * The maps are a treap: a search tree by address, which stays balanced because it is also a heap by
 * random priority. Copies share their nodes. A change copies only the shared nodes on its path.
 */
#include "util/analyze/maps.h"

#include "util/base/hash-map.h"

struct map_node {
	struct map map;
	struct map_node *below, *above;
	u32 priority;
	u32 users;
};

static struct map_node *get_node(struct map_node *node)
{
	if (node)
		node->users++;
	return node;
}

static void put_node(struct map_node *node)
{
	if (!node || --node->users)
		return;
	put_node(node->below);
	put_node(node->above);
	free(node);
}

/* These functions take over the references that they are given, and set *@failed for -ENOMEM. */
static struct map_node *new_node(const struct maps *maps, struct map map, bool *failed)
{
	struct map_node *node = malloc(sizeof(*node));
	/* A recording cannot know where @maps is, and so cannot choose a tree that is deep. */
	const u64 random = hash__fold(hash__fold(map.start ^ (uintptr_t)maps, HASH_GOLDEN_RATIO),
				      HASH_GOLDEN_RATIO);

	*failed |= !node;
	if (node)
		*node = (struct map_node){ map, .priority = random, .users = 1 };
	return node;
}

/* Returns @node, or a copy if it is shared, so that the result may be changed. */
static struct map_node *unshare_node(struct map_node *node, bool *failed)
{
	struct map_node *copy;

	if (!node || node->users == 1)
		return node;
	node->users--;
	copy = malloc(sizeof(*copy));
	*failed |= !copy;
	if (copy)
		*copy = (struct map_node){ node->map, get_node(node->below), get_node(node->above),
					   node->priority, 1 };
	return copy;
}

/* Leaves the maps that start below @addr in *@tree, and returns the others. */
static struct map_node *split(struct map_node **tree, u64 addr, bool *failed)
{
	struct map_node *node = *tree = unshare_node(*tree, failed);

	if (!node)
		return NULL;
	if (node->map.start < addr)
		return split(&node->above, addr, failed);
	*tree = node->below;
	node->below = split(tree, addr, failed);
	return node;
}

/* Every map of @low must lie below every map of @high. */
static struct map_node *join(struct map_node *low, struct map_node *high, bool *failed)
{
	if (!low || !high)
		return low ?: high;
	if (low->priority > high->priority) {
		low = unshare_node(low, failed);
		if (low)
			low->above = join(low->above, high, failed);
		return low ?: high;
	}
	high = unshare_node(high, failed);
	if (high)
		high->below = join(low, high->below, failed);
	return high ?: low;
}

const struct map *maps__find_next(const struct maps *maps, u64 addr)
{
	const struct map *found = NULL;

	for (const struct map_node *node = maps->root; node;) {
		const bool ends_after = node->map.end > addr;

		found = ends_after ? &node->map : found;
		node = ends_after ? node->below : node->above;
	}
	return found;
}

const struct map *maps__find(const struct maps *maps, u64 ip)
{
	const struct map *map = maps__find_next(maps, ip);

	return map && map->start <= ip ? map : NULL;
}

int maps__insert(struct maps *maps, struct map map)
{
	const struct map *first = maps__find(maps, map.start), *last = maps__find(maps, map.end);
	/* What is left of the old maps at either end, with the new one between them. */
	struct map pieces[] = { first ? *first : map, map, last ? *last : map };
	struct map_node *replaced, *rest;
	bool failed = false;

	if (map.end <= map.start)
		return 0;
	pieces[0].end = map.start;
	pieces[2].pgoff = map__offset(&pieces[2], map.end);
	pieces[2].start = map.end;
	replaced = split(&maps->root, pieces[0].start, &failed);
	rest = split(&replaced, pieces[2].end, &failed);
	put_node(replaced);
	for (const struct map *piece = pieces; piece < pieces + ARRAY_SIZE(pieces); piece++) {
		if (piece->dso && piece->start < piece->end)
			maps->root = join(maps->root, new_node(maps, *piece, &failed), &failed);
	}
	maps->root = join(maps->root, rest, &failed);
	return failed ? -ENOMEM : 0;
}

static void visit(const struct map_node *node, map_fn fn, void *arg)
{
	for (; node; node = node->above) {
		visit(node->below, fn, arg);
		fn(&node->map, arg);
	}
}

void maps__for_each(const struct maps *maps, map_fn fn, void *arg)
{
	visit(maps->root, fn, arg);
}

struct maps *maps__new(const struct maps *from)
{
	struct maps *maps = calloc(1, sizeof(*maps));

	if (!maps)
		return NULL;
	maps->users = 1;
	if (from && from->root) {
		maps->root = get_node(from->root);
		maps->version = from->version;
	}
	return maps;
}

void maps__exit(struct maps *maps)
{
	put_node(maps->root);
}

void maps__put(struct maps *maps)
{
	if (!maps || --maps->users)
		return;
	maps__exit(maps);
	free(maps);
}
