/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A 128-bit hash that stands for a sample's raw stack. Keeping the stacks themselves as
 * keys costs three more cache misses a sample, which was most of a report's time.
 * Random values of this size collide, among a billion stacks, less than once in 10^20 recordings.
 */
#ifndef UTIL_ANALYZE_FINGERPRINT_H
#define UTIL_ANALYZE_FINGERPRINT_H

#include "util/base/hash-map.h"

struct fingerprint {
	u64 low;
	u64 high;
};

/* Each half is a hash of its own. The constants are digits of pi. */
static inline void fingerprint__add(struct fingerprint *print, u64 a, u64 b)
{
	print->low = hash__fold(a ^ 0x243f6a8885a308d3, b ^ print->low ^ 0x13198a2e03707344);
	print->high = hash__fold(b ^ 0xa4093822299f31d0, a ^ print->high ^ 0x082efa98ec4e6c89);
}

static inline void fingerprint__add_words(struct fingerprint *print, const u64 *words, size_t nr)
{
	struct fingerprint sum = *print;

	for (size_t i = 1; i < nr; i += 2)
		fingerprint__add(&sum, words[i - 1], words[i]);
	fingerprint__add(&sum, nr % 2 ? words[nr - 1] : 0, nr);
	*print = sum;
}

#endif
