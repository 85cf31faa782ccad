/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Remembers what a reader has made of recent stacks, by the fingerprint of their addresses. A stack
 * that is found here needs no names resolved. The cache has a fixed size, and empties when full.
 */
#ifndef UTIL_ANALYZE_STACK_CACHE_H
#define UTIL_ANALYZE_STACK_CACHE_H

#include "util/analyze/fingerprint.h"

#define STACK_CACHE_SLOTS (1 << 17)

struct cached_stack {
	struct fingerprint print;
	union {
		void *pointer;
		u64 number; /* 0 marks a free slot */
	};
};

/* A zeroed cache is empty. */
struct stack_cache {
	struct cached_stack *slots;
	size_t room; /* how many more stacks may be added */
};

/* The slow path of stack_cache__findnew(). Returns 0 or -ENOMEM. */
int stack_cache__clear(struct stack_cache *cache);
void stack_cache__exit(struct stack_cache *cache);

/*
 * Returns the entry for @print, or NULL when out of memory. A new entry has the value 0. The caller
 * stores another value in it before the next call.
 */
static inline struct cached_stack *stack_cache__findnew(struct stack_cache *cache,
							struct fingerprint print)
{
	if (unlikely(!cache->room) && stack_cache__clear(cache))
		return NULL;
	for (size_t i = print.low;; i++) {
		struct cached_stack *slot = &cache->slots[i % STACK_CACHE_SLOTS];

		if (slot->print.low == print.low && slot->print.high == print.high)
			return slot;
		if (!slot->number) {
			cache->room--;
			slot->print = print;
			return slot;
		}
	}
}

#endif
