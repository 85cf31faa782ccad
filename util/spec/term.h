/* SPDX-License-Identifier: GPL-2.0-only */
/* The terms between an event's slashes: KEY[=VALUE], joined by commas. */
#ifndef UTIL_SPEC_TERM_H
#define UTIL_SPEC_TERM_H

#include "util/base/error.h"
#include "util/base/vec.h"

struct term {
	char *key;
	char *value; /* NULL without "=" */
};

typedef VEC(struct term) terms_t;

/* Adds the terms in the @len bytes at @text. Commas inside [] or '' do not separate. */
int terms__parse(terms_t *terms, const char *text, size_t len, struct error *err);
/* The same for an option's value, in which each must be KEY=VALUE. @form is its word for that. */
int terms__parse_pairs(terms_t *terms, const char *text, const char *form, struct error *err);
void terms__exit(terms_t *terms);

/* The value as a number. A term without one counts as 1, as in perf. */
int term__number(const struct term *term, u64 *value, struct error *err);

#endif
