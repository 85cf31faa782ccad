/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses the terms between an event's slashes: KEY[=VALUE], separated by commas. */
#ifndef UTIL_SPEC_TERM_H
#define UTIL_SPEC_TERM_H

#include "util/base/error.h"
#include "util/base/vec.h"

struct term {
	char *key;
	char *value; /* NULL without "=" */
};

typedef VEC(struct term) terms_t;

/* Appends the terms in the @len bytes at @text to @terms. A comma inside [] or '' is literal. */
int terms__parse(terms_t *terms, const char *text, size_t len, struct error *err);
/*
 * Like terms__parse(), for an option's value in which every term must be KEY=VALUE. @form describes
 * the expected syntax in the error message.
 */
int terms__parse_pairs(terms_t *terms, const char *text, const char *form, struct error *err);
void terms__exit(terms_t *terms);

/* Parses the value of @term as a number. A term without a value counts as 1, as in perf. */
int term__number(const struct term *term, u64 *value, struct error *err);

#endif
