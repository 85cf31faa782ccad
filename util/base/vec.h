/* SPDX-License-Identifier: GPL-2.0-only */
/* A growable array of any type. A zeroed VEC is empty. Growing it may move the items. */
#ifndef UTIL_BASE_VEC_H
#define UTIL_BASE_VEC_H

#include <stdlib.h>

#include "util/base/types.h"

// NOLINTBEGIN(bugprone-macro-parentheses): these take a type and a declarator
#define VEC(type)            \
	struct {             \
		type *items; \
		size_t nr;   \
		size_t cap;  \
	}

#define vec__for_each(pos, vec)                                                                \
	for (typeof(*(vec)->items) *pos = (vec)->items; pos && pos < (vec)->items + (vec)->nr; \
	     pos++)
// NOLINTEND(bugprone-macro-parentheses)

/* Appends a zeroed item and returns it, or NULL when out of memory. */
#define vec__push(vec)                                                                          \
	((typeof((vec)->items))vec__push_bytes((void **)&(vec)->items, &(vec)->nr, &(vec)->cap, \
					       sizeof(*(vec)->items)))

/* Appends a copy of @value. Returns 0 or -ENOMEM. */
#define vec__append(vec, value)                            \
	({                                                 \
		int ret_ = vec__reserve(vec, 1);           \
		if (!ret_) {                               \
			(vec)->items[(vec)->nr] = (value); \
			(vec)->nr++;                       \
		}                                          \
		ret_;                                      \
	})

/* Makes room for @more items, without changing @vec->nr. Returns 0 or -ENOMEM. */
#define vec__reserve(vec, more)                                                            \
	((vec)->cap - (vec)->nr >= (more) ? 0 :                                            \
					    vec__grow((void **)&(vec)->items, &(vec)->cap, \
						      (vec)->nr + (more), sizeof(*(vec)->items)))

#define vec__sort(vec, compare)                                                         \
	do {                                                                            \
		if ((vec)->nr)                                                          \
			qsort((vec)->items, (vec)->nr, sizeof(*(vec)->items), compare); \
	} while (0)

#define vec__exit(vec)                      \
	do {                                \
		free((vec)->items);         \
		(vec)->items = NULL;        \
		(vec)->nr = (vec)->cap = 0; \
	} while (0)

int vec__grow(void **items, size_t *cap, size_t at_least, size_t size);
void *vec__push_bytes(void **items, size_t *nr, size_t *cap, size_t size);

#endif
