// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/fingerprint.h"

#include <stdlib.h>

#define MIN_SLOTS 1024
#define MAX_SLOTS (1 << 20)

static bool grow(struct fingerprint_cache *cache)
{
	size_t old = cache->slots ? cache->mask + 1 : 0, nr_slots = old ? 2 * old : MIN_SLOTS;
	struct fingerprint_cache grown = { calloc(nr_slots, sizeof(*grown.slots)), nr_slots - 1,
					   cache->nr };

	if (!grown.slots)
		return false;
	for (size_t i = 0; i < old; i++) {
		if (cache->slots[i].value)
			*fingerprint_cache__slot(&grown, cache->slots[i].print) = cache->slots[i];
	}
	free(cache->slots);
	*cache = grown;
	return true;
}

void fingerprint_cache__add(struct fingerprint_cache *cache, struct fingerprint print, void *value)
{
	if (2 * cache->nr >= MAX_SLOTS)
		fingerprint_cache__exit(cache);
	if ((!cache->slots || 2 * cache->nr > cache->mask) && !grow(cache))
		return;
	*fingerprint_cache__slot(cache, print) = (struct fingerprint_slot){ print, value };
	cache->nr++;
}

void fingerprint_cache__exit(struct fingerprint_cache *cache)
{
	free(cache->slots);
	*cache = (struct fingerprint_cache){};
}
