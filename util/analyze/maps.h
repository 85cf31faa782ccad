/* SPDX-License-Identifier: GPL-2.0-only */
/* What is mapped where, in one address space. All zeroes is an empty one. */
#ifndef UTIL_ANALYZE_MAPS_H
#define UTIL_ANALYZE_MAPS_H

#include "util/names/dso.h"

struct map {
	u64 start;
	u64 end;
	u64 pgoff; /* what map__offset() gives for @start */
	union {
		struct dso *dso;
		struct code_file *code; /* in the maps of the recorder's own unwinding */
	};
};

struct maps {
	VEC(struct map) list; /* in order, and with no overlaps */
	u64 version;	      /* two with the same version have the same contents */
	unsigned int users;
};

/* Replaces whatever was in the range. A map with no dso only does that. Gives 0 or -ENOMEM. */
int maps__insert(struct maps *maps, struct map map);
const struct map *maps__find(const struct maps *maps, u64 ip);

/* Returns a copy of @from, or an empty one if that is NULL, with one user. */
struct maps *maps__new(const struct maps *from);
static inline struct maps *maps__get(struct maps *maps)
{
	maps->users++;
	return maps;
}

/* Frees @maps when its last user has gone. */
void maps__put(struct maps *maps);

static inline u64 map__offset(const struct map *map, u64 ip)
{
	return ip - map->start + map->pgoff;
}

#endif
