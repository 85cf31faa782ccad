/* SPDX-License-Identifier: GPL-2.0-only */
/* Addresses in an image, each with the function that it is in. */
#ifndef UTIL_IMAGE_PLACES_H
#define UTIL_IMAGE_PLACES_H

#include "util/base/hash-map.h"
#include "util/image/image.h"

/* Instructions that a uprobe lies behind, and what they have changed by then. */
struct skipped_code {
	const char *why;
	u64 registers; /* a bit for each DWARF number */
	bool writes_memory;
	u8 len;
};

struct place {
	u64 addr;
	struct func_symbol function; /* whose code it is in; with no name if no symbol covers it */
	struct instance *instance;   /* whose variables it sees; NULL stands for that function's */
	bool inlined;
	struct skipped_code skipped;
};

/* It can be walked as a VEC. */
typedef struct {
	struct place *items;
	size_t nr, cap;
	size_t limit;
	struct hash_map seen; /* a set of all that were ever added */
} places_t;

bool places__has(const places_t *places, u64 addr);
void places__exit(places_t *places);

static inline bool place__is_entry(const struct place *place)
{
	return !place->inlined && place->function.name && place->addr == place->function.addr;
}

/* Returns a text for the caller to free, or NULL. */
char *place__label(const struct place *place);

/* These add a place unless there is one at its address. */
int places__add(places_t *places, struct place place, struct error *err);
int places__add_instance(places_t *places, const struct image *image, struct instance *instance,
			 u64 addr, struct error *err);

#endif
