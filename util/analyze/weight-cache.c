// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/weight-cache.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MIN_SLOTS 1024
#define MAX_SLOTS (1 << 17)
/* Keep most slots free: a collision costs a mispredicted branch on top of a cache miss. */
#define SLOTS_PER_ENTRY 4

static void insert(struct weight_cache *cache, struct weight_slot entry, struct weight *target)
{
	struct weight_slot *slot = weight_cache__slot(cache, entry.print);

	*slot = entry;
	cache->targets[slot - cache->slots] = target;
	cache->nr++;
}

static void release(struct weight_cache *cache)
{
	free(cache->slots);
	free(cache->targets);
	memset(cache, 0, sizeof(*cache));
}

static int grow(struct weight_cache *cache)
{
	size_t old = cache->slots ? cache->mask + 1 : 0, nr_slots = old ? 2 * old : MIN_SLOTS;
	struct weight_cache grown = {
		.slots = calloc(nr_slots, sizeof(*grown.slots)),
		.targets = calloc(nr_slots, sizeof(*grown.targets)),
		.mask = nr_slots - 1,
	};

	if (!grown.slots || !grown.targets) {
		release(&grown);
		return -ENOMEM;
	}
	for (size_t i = 0; i < old; i++) {
		if (cache->slots[i].sum.count)
			insert(&grown, cache->slots[i], cache->targets[i]);
	}
	release(cache);
	*cache = grown;
	return 0;
}

static void add_sums(const struct weight_cache *cache)
{
	for (size_t i = 0; cache->slots && i <= cache->mask; i++) {
		if (cache->slots[i].sum.count)
			weight__add(cache->targets[i], cache->slots[i].sum);
	}
}

int weight_cache__start(struct weight_cache *cache, struct fingerprint print, struct weight weight,
			struct weight *target)
{
	if (SLOTS_PER_ENTRY * cache->nr >= MAX_SLOTS) {
		add_sums(cache);
		memset(cache->slots, 0, MAX_SLOTS * sizeof(*cache->slots));
		cache->nr = 0;
	}
	if ((!cache->slots || SLOTS_PER_ENTRY * cache->nr > cache->mask) && grow(cache))
		return -ENOMEM;
	insert(cache, (struct weight_slot){ print, weight }, target);
	return 0;
}

void weight_cache__flush(struct weight_cache *cache)
{
	add_sums(cache);
	release(cache);
}
