/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Adds up the weights of samples by their fingerprint, and passes the sums on later. A sample then
 * touches one cache line, which can be fetched ahead.
 */
#ifndef UTIL_ANALYZE_WEIGHT_CACHE_H
#define UTIL_ANALYZE_WEIGHT_CACHE_H

#include "util/analyze/fingerprint.h"

struct weight {
	u64 period;
	u64 count;
};

struct weight_slot {
	struct fingerprint print;
	struct weight sum; /* its count is 0 in a free slot */
};

/* All zeroes is an empty one. It starts anew when it has grown large. */
struct weight_cache {
	struct weight_slot *slots;
	struct weight **targets; /* by slot */
	size_t mask;
	size_t nr;
};

static inline void weight__add(struct weight *sum, struct weight more)
{
	sum->period += more.period;
	sum->count += more.count;
}

/* Returns the slot that has @print, or the free one where it belongs. @cache must have slots. */
static inline struct weight_slot *weight_cache__slot(const struct weight_cache *cache,
						     struct fingerprint print)
{
	for (size_t i = print.low;; i++) {
		struct weight_slot *slot = &cache->slots[i & cache->mask];

		if ((slot->print.low == print.low && slot->print.high == print.high) ||
		    !slot->sum.count)
			return slot;
	}
}

static inline void weight_cache__prefetch(const struct weight_cache *cache,
					  struct fingerprint print)
{
	if (cache->slots)
		__builtin_prefetch(&cache->slots[print.low & cache->mask]);
}

/* False if @print is new. */
static inline bool weight_cache__add(struct weight_cache *cache, struct fingerprint print,
				     struct weight weight)
{
	struct weight_slot *slot = cache->slots ? weight_cache__slot(cache, print) : NULL;

	if (!slot || !slot->sum.count)
		return false;
	weight__add(&slot->sum, weight);
	return true;
}

/* For a new @print, whose sum will go to @target. Gives 0 or -ENOMEM. */
int weight_cache__start(struct weight_cache *cache, struct fingerprint print, struct weight weight,
			struct weight *target);
/* Passes every sum on, and leaves @cache empty. */
void weight_cache__flush(struct weight_cache *cache);

#endif
