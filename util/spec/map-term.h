/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Parses the terms that fill an object's maps: map:NAME.value[INDICES]=NUMBER and
 * map:NAME.event[INDICES]=EVENT.
 */
#ifndef UTIL_SPEC_MAP_TERM_H
#define UTIL_SPEC_MAP_TERM_H

#include "util/spec/term.h"

enum map_term_kind {
	MAP_TERM_VALUE,
	MAP_TERM_EVENT,
};

struct index_range {
	u32 first, last;
};

struct map_term {
	enum map_term_kind kind;
	char *map;
	char *value;			/* the number or the event, as typed */
	VEC(struct index_range) ranges; /* empty means all indices */
};

typedef VEC(struct map_term) map_terms_t;

/* Parses the map: terms in @terms and moves them to @map_terms, keeping their order. */
int map_terms__take(map_terms_t *map_terms, terms_t *terms, struct error *err);
void map_terms__exit(map_terms_t *map_terms);

/* Fails if @term names an index outside a map with @entries entries. */
int map_term__check_indices(const struct map_term *term, u32 entries, struct error *err);
bool map_term__has_index(const struct map_term *term, u32 index);

#endif
