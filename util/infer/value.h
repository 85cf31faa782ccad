/* SPDX-License-Identifier: GPL-2.0-only */
/* What a register can hold at one instruction, over all the paths that lead there. */
#ifndef UTIL_INFER_VALUE_H
#define UTIL_INFER_VALUE_H

#include "util/infer/code.h"

#define VALUE_ORIGINS_MAX 6

enum origin_kind {
	ORIGIN_NUMBER,
	ORIGIN_SYMBOL, /* the address of the map or global @data */
	ORIGIN_STACK,  /* the frame pointer of @function */
	ORIGIN_RESULT, /* memory from the helper at @pc in @function, out of the map @data if known
			*/
};

/* It has no padding, and is compared as bytes. */
struct origin {
	enum origin_kind kind;
	u32 pc;
	const struct code_symbol *function, *data;
	s64 offset; /* what has been added to it */
};

/* A NULL value can be anything. Equal values are the same pointer. */
struct value {
	u64 nr;
	struct origin origins[VALUE_ORIGINS_MAX];
};

/* Owns values. All zeroes is an empty one. Without memory, the functions here return NULL. */
struct values {
	struct hash_map all;
};

const struct value *values__of(struct values *values, struct origin origin);
/* One that is @a or @b. */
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
