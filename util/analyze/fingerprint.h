/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A 128-bit hash that stands for a sample's raw stack, and a cache by it. Keeping the stacks
 * themselves as keys costs three more cache misses a sample, which was most of a report's time.
 * Random values of this size collide, among a billion stacks, less than once in 10^20 recordings.
 */
#ifndef UTIL_ANALYZE_FINGERPRINT_H
#define UTIL_ANALYZE_FINGERPRINT_H

#include "util/base/types.h"

struct fingerprint {
	u64 low;
	u64 high;
};

struct fingerprint_slot {
	struct fingerprint print;
	void *value;
};

/* All zeroes is an empty one. It forgets everything when it has grown large. */
struct fingerprint_cache {
	struct fingerprint_slot *slots;
	size_t mask;
	size_t nr;
};

static inline u64 fingerprint__fold(u64 a, u64 b)
{
	unsigned __int128 product = (unsigned __int128)a * b;

	return (u64)product ^ (u64)(product >> 64);
}

/* Each half is a hash of its own. The constants are digits of pi. */
static inline void fingerprint__add(struct fingerprint *print, u64 a, u64 b)
{
	print->low = fingerprint__fold(a ^ 0x243f6a8885a308d3, b ^ print->low ^ 0x13198a2e03707344);
	print->high =
		fingerprint__fold(b ^ 0xa4093822299f31d0, a ^ print->high ^ 0x082efa98ec4e6c89);
}

static inline void fingerprint__add_words(struct fingerprint *print, const u64 *words, size_t nr)
{
	struct fingerprint sum = *print;

	for (size_t i = 1; i < nr; i += 2)
		fingerprint__add(&sum, words[i - 1], words[i]);
	fingerprint__add(&sum, nr % 2 ? words[nr - 1] : 0, nr);
	*print = sum;
}

/* Returns the slot that has @print, or the free one where it belongs. @cache must have slots. */
static inline struct fingerprint_slot *
fingerprint_cache__slot(const struct fingerprint_cache *cache, struct fingerprint print)
{
	for (size_t i = print.low;; i++) {
		struct fingerprint_slot *slot = &cache->slots[i & cache->mask];

		if (!slot->value ||
		    (slot->print.low == print.low && slot->print.high == print.high))
			return slot;
	}
}

static inline void *fingerprint_cache__find(const struct fingerprint_cache *cache,
					    struct fingerprint print)
{
	return cache->slots ? fingerprint_cache__slot(cache, print)->value : NULL;
}

/* Does nothing when out of memory. */
void fingerprint_cache__add(struct fingerprint_cache *cache, struct fingerprint print, void *value);
void fingerprint_cache__exit(struct fingerprint_cache *cache);

#endif
