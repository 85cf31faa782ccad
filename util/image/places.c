// SPDX-License-Identifier: GPL-2.0-only
#include "util/image/places.h"

#include "util/base/buf.h"
#include "util/image/debuginfo.h"
#include "util/sym/demangle.h"

int places__add(places_t *places, struct place place, struct error *err)
{
	/* If the kernel hides its addresses, all are 0, and only the names tell places apart. */
	const u64 key = place.addr ?: (uintptr_t)place.function.name;
	bool added;

	if (!hash_map__findnew(&places->seen, &key, sizeof(key), 0, &added))
		return error__nomem(err);
	if (!added)
		return 0;
	if (places->nr == places->limit) {
		error__set(err, E2BIG, "it matches more than %zu places, which is the limit",
			   places->limit);
		return error__hint(err,
				   "narrow the glob, or leave out inlined copies with inlines=no");
	}
	return vec__append(places, place) ? error__nomem(err) : 0;
}

int places__add_instance(places_t *places, const struct image *image, struct instance *instance,
			 u64 addr, struct error *err)
{
	const struct func_symbol *function = image__function_at(image, addr);

	return places__add(places,
			   (struct place){
				   .addr = addr,
				   .function = function ? *function : (struct func_symbol){},
				   .instance = instance,
				   .inlined = instance->depth,
			   },
			   err);
}

char *place__label(const struct place *place)
{
	const struct func_symbol *function = &place->function;
	char *plain = function->name ? demangle(function->name, true) : NULL;
	struct buf label = {};

	if (place->inlined)
		buf__printf(&label, "%s, inlined at ", dwarf_diename(&place->instance->die) ?: "?");
	buf__printf(&label, "%s", plain ?: function->name ?: "");
	if (!function->name || place->addr != function->addr)
		buf__printf(&label, "%s%#" PRIx64, function->name ? "+" : "",
			    place->addr - function->addr);
	free(plain);
	return label.data;
}

bool places__has(const places_t *places, u64 addr)
{
	return hash_map__find(&places->seen, &addr, sizeof(addr));
}

void places__exit(places_t *places)
{
	vec__exit(places);
	hash_map__exit(&places->seen);
}
