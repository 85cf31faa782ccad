/* SPDX-License-Identifier: GPL-2.0-only */
/* The mappings of one address space. A zeroed struct maps is empty. */
#ifndef UTIL_ANALYZE_MAPS_H
#define UTIL_ANALYZE_MAPS_H

#include "util/names/dso.h"

struct map {
	u64 start;
	u64 end;
	u64 pgoff; /* what map__offset() returns for @start */
	union {
		struct dso *dso;
		struct code_file *code; /* used instead when the recorder itself unwinds */
	};
};

struct maps {
	VEC(struct map) list; /* sorted by address, with no overlaps */
	u64 version;	      /* equal versions mean equal contents */
	unsigned int users;
};

/*
 * Inserts @map, replacing what was mapped in its range. If @map has no dso, the range is only
 * unmapped. Returns 0 or -ENOMEM.
 */
int maps__insert(struct maps *maps, struct map map);
const struct map *maps__find(const struct maps *maps, u64 ip);

/* Returns a copy of @from with one reference, or empty maps if @from is NULL. */
struct maps *maps__new(const struct maps *from);
static inline struct maps *maps__get(struct maps *maps)
{
	maps->users++;
	return maps;
}

/* Drops a reference to @maps, and frees it if that was the last. */
void maps__put(struct maps *maps);

static inline u64 map__offset(const struct map *map, u64 ip)
{
	return ip - map->start + map->pgoff;
}

#endif
