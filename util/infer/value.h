/* SPDX-License-Identifier: GPL-2.0-only */
/* The abstract value of a register at one instruction: the set of its origins over all paths. */
#ifndef UTIL_INFER_VALUE_H
#define UTIL_INFER_VALUE_H

#include "util/infer/code.h"

#define VALUE_ORIGINS_MAX 6

enum origin_kind {
	ORIGIN_NUMBER,
	ORIGIN_SYMBOL, /* the address of the map or global variable @data */
	ORIGIN_STACK,  /* the frame pointer of @function */
	ORIGIN_RESULT, /* memory from the helper at @pc in @function; @data is its map, or NULL */
};

/* This struct must have no padding, because it is compared with memcmp(). */
struct origin {
	enum origin_kind kind;
	u32 pc;
	const struct code_symbol *function, *data;
	s64 offset; /* the constant added to the origin; for ORIGIN_NUMBER, the number */
};

/* A NULL value means unknown. Values are interned, so equal values have equal pointers. */
struct value {
	u64 nr;
	struct origin origins[VALUE_ORIGINS_MAX];
};

/*
 * Owns the interned values. A zeroed struct is empty. The functions below return NULL, the unknown
 * value, when out of memory.
 */
struct values {
	struct hash_map all;
};

const struct value *values__of(struct values *values, struct origin origin);
/* Returns the union of @a and @b, or NULL if either is unknown or there are too many origins. */
const struct value *values__join(struct values *values, const struct value *a,
				 const struct value *b);
const struct value *values__add(struct values *values, const struct value *value, s64 addend);

bool value__has(const struct value *value, const struct origin *origin);

// NOLINTBEGIN(bugprone-macro-parentheses): this takes a declarator
#define value__for_each(origin_, value)                                        \
	for (const struct origin *origin_ = (value) ? (value)->origins : NULL; \
	     origin_ && origin_ < (value)->origins + (value)->nr; origin_++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
