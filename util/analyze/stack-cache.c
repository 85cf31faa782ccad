// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/stack-cache.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "util/base/huge-pages.h"

int stack_cache__clear(struct stack_cache *cache)
{
	if (cache->slots)
		memset(cache->slots, 0, STACK_CACHE_SLOTS * sizeof(*cache->slots));
	else
		cache->slots = huge_pages__calloc(STACK_CACHE_SLOTS, sizeof(*cache->slots));
	if (!cache->slots)
		return -ENOMEM;
	cache->room = STACK_CACHE_SLOTS / 2;
	return 0;
}

void stack_cache__exit(struct stack_cache *cache)
{
	free(cache->slots);
	*cache = (struct stack_cache){};
}
