/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The mappings of one address space. A zeroed struct maps is empty. A copy takes constant time and
 * memory, and a lookup or an insertion is logarithmic in the number of mappings.
 */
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
	struct map_node *root; /* no two maps overlap */
	u64 version;	       /* equal versions mean equal contents */
	unsigned int users;
};

/*
 * Inserts @map, replacing what was mapped in its range. If @map has no dso, the range is only
 * unmapped. Returns 0, or -ENOMEM, after which other maps may be missing too.
 */
int maps__insert(struct maps *maps, struct map map);
/* Returns the map that contains @ip, or NULL. It is valid until the next insertion. */
const struct map *maps__find(const struct maps *maps, u64 ip);
/* The same, but if no map contains @addr, returns the next one above it. */
const struct map *maps__find_next(const struct maps *maps, u64 addr);

typedef void (*map_fn)(const struct map *map, void *arg);

/* Calls @fn for each map, by rising address. */
void maps__for_each(const struct maps *maps, map_fn fn, void *arg);

/* Returns a copy of @from with one reference, or empty maps if @from is NULL. */
struct maps *maps__new(const struct maps *from);
static inline struct maps *maps__get(struct maps *maps)
{
	maps->users++;
	return maps;
}

/* Drops a reference to @maps, and frees it if that was the last. */
void maps__put(struct maps *maps);
/* Frees the contents of maps that did not come from maps__new(). */
void maps__exit(struct maps *maps);

static inline u64 map__offset(const struct map *map, u64 ip)
{
	return ip - map->start + map->pgoff;
}

#endif
