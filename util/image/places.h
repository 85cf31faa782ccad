/* SPDX-License-Identifier: GPL-2.0-only */
/* A place is an address in an image that a probe point resolved to, with its function. */
#ifndef UTIL_IMAGE_PLACES_H
#define UTIL_IMAGE_PLACES_H

#include "util/base/hash-map.h"
#include "util/image/image.h"

/* The instructions that a uprobe was moved past, and what they change before the probe runs. */
struct skipped_code {
	const char *why;
	u64 registers; /* the registers that they write: one bit for each DWARF number */
	bool writes_memory;
	u8 len;
};

struct place {
	u64 addr;
	struct func_symbol function; /* contains @addr; its name is NULL if no symbol does */
	struct instance *instance;   /* whose variables are in scope; NULL means @function's */
	bool inlined;
	struct skipped_code skipped;
};

/* A list of places without duplicates. The VEC macros can iterate over it. */
typedef struct {
	struct place *items;
	size_t nr, cap;
	size_t limit;
	struct hash_map seen; /* set of all addresses that were ever added */
} places_t;

bool places__has(const places_t *places, u64 addr);
void places__exit(places_t *places);

static inline bool place__is_entry(const struct place *place)
{
	return !place->inlined && place->function.name && place->addr == place->function.addr;
}

/* Returns a description of @place for messages, or NULL. The caller frees it. */
char *place__label(const struct place *place);

/* Both add a place, unless its address is already there. They fail at places->limit. */
int places__add(places_t *places, struct place place, struct error *err);
int places__add_instance(places_t *places, const struct image *image, struct instance *instance,
			 u64 addr, struct error *err);

#endif
