/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sums the weights of samples by fingerprint, and adds each sum to its target later. A sample then
 * touches only one cache line, which can be prefetched.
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
	struct weight sum; /* a count of 0 marks a free slot */
};

/* A zeroed cache is empty. The cache flushes itself when it reaches its maximum size. */
struct weight_cache {
	struct weight_slot *slots;
	struct weight **targets; /* where each slot's sum is added on a flush */
	size_t mask;
	size_t nr;
};

static inline void weight__add(struct weight *sum, struct weight more)
{
	sum->period += more.period;
	sum->count += more.count;
}

/* Returns the slot that holds @print, or the free slot for it. @cache must have slots. */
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

/* Adds @weight to the sum for @print. Returns false, and adds nothing, if @print is not cached. */
static inline bool weight_cache__add(struct weight_cache *cache, struct fingerprint print,
				     struct weight weight)
{
	struct weight_slot *slot = cache->slots ? weight_cache__slot(cache, print) : NULL;

	if (!slot || !slot->sum.count)
		return false;
	weight__add(&slot->sum, weight);
	return true;
}

/* Starts a sum for a new @print at @weight. A flush adds it to @target. Returns 0 or -ENOMEM. */
int weight_cache__start(struct weight_cache *cache, struct fingerprint print, struct weight weight,
			struct weight *target);
/* Adds every sum to its target, and empties @cache. */
void weight_cache__flush(struct weight_cache *cache);

#endif
