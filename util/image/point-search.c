// SPDX-License-Identifier: GPL-2.0-only
#include "util/image/point-search.h"

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/image/function-search.h"
#include "util/image/source-lines.h"
#include "util/sym/die.h"

static int add_offset(places_t *places, const struct image *image, u64 offset, struct error *err)
{
	vec__for_each(place, places) {
		u64 size = image__function_size(image, &place->function);

		/* The kernel accepts any offset, and would probe whichever function is there. */
		if (offset >= size)
			return error__set(err, ERANGE, "%s is only %" PRIu64 " bytes long",
					  place->function.name, size);
		place->addr += offset;
	}
	return 0;
}

/*
 * Adds the places of FUNC:@line. Copies of a function share an abstract origin, so the line is
 * looked up once for all of them.
 */
static int add_relative_lines(places_t *places, const places_t *entries, struct image *image,
			      u32 line, struct error *err)
{
	VEC(void *) done = {};
	int ret = 0;

	vec__for_each(entry, entries) {
		struct instance *instance =
			entry->instance ?: debuginfo__function_at(image->debuginfo, entry->addr);
		Dwarf_Die origin = instance ? die__origin(&instance->die) : (Dwarf_Die){};
		const char *file = instance ? die__source_file(&origin) : NULL;
		bool again = false;

		vec__for_each(seen, &done)
			again |= *seen == origin.addr;
		if (!file)
			ret = error__set(err, ENODATA, "the DWARF of %s has no lines for %s",
					 image->title, entry->function.name);
		else if (!again && vec__append(&done, origin.addr))
			ret = error__nomem(err);
		else if (!again)
			ret = source_lines__add_places(
				places, image, file,
				die__number(&origin, DW_AT_decl_line, 0) + line, &origin, err);
		if (ret)
			break;
	}
	vec__exit(&done);
	return ret;
}

static int find_function(places_t *places, struct image *image,
			 const struct perf_probe_point *point, struct error *err)
{
	places_t entries = { .limit = places->limit };
	int ret;

	if (!point->line) {
		if (function_search__add_entries(places, image, point, err))
			return error__code(err);
		return point->offset ? add_offset(places, image, point->offset, err) : 0;
	}
	ret = function_search__add_entries(&entries, image, point, err) ?:
		      add_relative_lines(places, &entries, image, point->line, err);
	places__exit(&entries);
	return ret;
}

static int find_line(places_t *places, struct image *image, const struct perf_probe_point *point,
		     struct error *err)
{
	if (!image__need_debuginfo(image, "a line", err) ||
	    debuginfo__list(image->debuginfo, err) || image__add_extra_functions(image, err))
		return error__code(err);
	return source_lines__add_places(places, image, point->file, point->line, NULL, err);
}

static int find_address(places_t *places, const struct image *image,
			const struct perf_probe_point *point, struct error *err)
{
	const struct func_symbol *function = image__function_at(image, point->offset);
	struct place place = { .addr = point->offset };

	if (function)
		place.function = *function;
	if (point->retprobe && function && !place__is_entry(&place))
		return error__set(
			err, EINVAL,
			"a return probe must be at a function's start, and this is %s+%#" PRIx64,
			function->name, place.addr - function->addr);
	return places__add(places, place, err);
}

static int drop_inlined(places_t *places, const struct perf_probe_point *point, struct error *err)
{
	size_t kept = 0;

	vec__for_each(place, places) {
		if (!place->inlined)
			places->items[kept++] = *place;
	}
	places->nr = kept;
	return kept ? 0 :
		      error__set(err, EINVAL, "%s exists only as inlined copies",
				 perf_probe_point__name(point));
}

/*
 * Warns about clones and inlined copies, which do not follow the calling convention. A BPF program
 * that reads the argument registers itself would silently get wrong values.
 */
static void warn_of_conventions(const places_t *places, const struct perf_probe_point *point)
{
	size_t inlined = 0, len;
	const char *clone = NULL;

	if (!point->function || point->line || point->offset || point->retprobe)
		return;
	vec__for_each(place, places) {
		inlined += place->inlined;
		if (!place->inlined &&
		    func_symbol__piece(place->function.name, &len) != FUNCTION_WHOLE)
			clone = place->function.name;
	}
	if (clone && (point->args.nr || (point->entry_only && !point->one_line)))
		pr_warning(
			"%s is compiled as %s, whose arguments may be dropped, changed or in other registers",
			point->function, clone);
	if (inlined && !point->args.nr && !point->one_line)
		pr_notice(
			"%s is inlined in %zu place%s, where it is probed too, but PT_REGS_PARMn are not its arguments",
			point->function, inlined, text__plural(inlined));
}

int point_search__find(places_t *places, struct image *image, const struct perf_probe_point *point,
		       struct error *err)
{
	int ret;

	places->limit = point->max_sites ?: PROBE_SITES_MAX;
	if (point->function)
		ret = find_function(places, image, point, err);
	else if (point->file)
		ret = find_line(places, image, point, err);
	else
		ret = find_address(places, image, point, err);
	if (!ret && point->inlines == PROBE_INLINES_NO)
		ret = drop_inlined(places, point, err);
	if (!ret)
		warn_of_conventions(places, point);
	return ret;
}
