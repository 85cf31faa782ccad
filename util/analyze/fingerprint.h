/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A 128-bit hash that identifies a sample's unresolved stack. Using the stacks themselves as keys
 * costs three more cache misses per sample, which would be most of a report's time. With a billion
 * distinct stacks, random 128-bit values collide in fewer than one in 10^20 recordings.
 */
#ifndef UTIL_ANALYZE_FINGERPRINT_H
#define UTIL_ANALYZE_FINGERPRINT_H

#include "util/base/hash-map.h"

struct fingerprint {
	u64 low;
	u64 high;
};

/* Mixes @a and @b into @print. Its two halves are separate hashes. The constants are from pi. */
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
