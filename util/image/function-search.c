// SPDX-License-Identifier: GPL-2.0-only
#include "util/image/function-search.h"

#include <string.h>

#include "util/base/hash-map.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/image/name-pattern.h"
#include "util/image/source-lines.h"
#include "util/sym/die.h"

struct search {
	struct image *image;
	const struct perf_probe_point *point;
	struct name_pattern pattern;
	places_t *places;
	VEC(struct func_symbol) symbols; /* the symbols that match the pattern */
	struct debuginfo *info;		 /* NULL unless the search uses DWARF */
	struct hash_map verdicts;	 /* DIE address -> whether that function matches */
	VEC(struct instance *) inlined;
	size_t nr_unresolved;	 /* number of IFUNCs left out of a glob */
	struct error unresolved; /* why the first of them was left out */
	struct hash_map heads;	 /* set of base names of the symbols that are not a .part */
};

static bool has_version(const struct func_symbol *function, const char *version, bool old_too)
{
	if (version)
		return function->version && strcmp(function->version, version) == 0;
	return old_too || !function->old_version;
}

static int match_symbols(struct search *search, bool extras, bool old_versions, struct error *err)
{
	search->symbols.nr = 0;
	vec__for_each(function, &search->image->functions) {
		size_t len;

		if ((extras || !function->extra) &&
		    has_version(function, search->pattern.version, old_versions) &&
		    name_pattern__matches(&search->pattern, function->name) &&
		    func_symbol__piece(function->name, &len) != FUNCTION_COLD &&
		    vec__append(&search->symbols, *function))
			return error__nomem(err);
	}
	return 0;
}

/* Names such as weigh<char*> and main.Sum[int] look like globs, so try a literal match first. */
static int prefer_literal(struct search *search, struct error *err)
{
	struct name_pattern *pattern = &search->pattern;

	if (!pattern->glob || !strpbrk(pattern->name, "<["))
		return 0;
	pattern->glob = false;
	if (match_symbols(search, true, false, err))
		return error__code(err);
	pattern->glob = !search->symbols.nr;
	return 0;
}

/*
 * Collects the matching symbols. Sets *@exported if a stripped file exports the name, in which case
 * its debug file is not opened.
 */
static int find_symbols(struct search *search, bool *exported, struct error *err)
{
	if (prefer_literal(search, err) || match_symbols(search, false, false, err))
		return error__code(err);
	*exported = search->image->stripped && search->symbols.nr && !search->pattern.glob;
	if (search->image->stripped && !*exported &&
	    (image__add_extra_functions(search->image, err) ||
	     match_symbols(search, true, false, err)))
		return error__code(err);
	return search->symbols.nr ? 0 : match_symbols(search, true, true, err);
}

static bool in_file(const struct search *search, Dwarf_Die *die)
{
	return !search->point->file ||
	       source_file__matches(search->point->file, die__source_file(die));
}

static bool die_matches(const struct search *search, Dwarf_Die *die)
{
	const struct name_pattern *pattern = &search->pattern;
	const char *linkage = die__linkage_name(die), *name = dwarf_diename(die);
	char *qualified;
	bool match;

	if (linkage || !name)
		return linkage && name_pattern__matches(pattern, linkage);
	if (pattern->glob || !strstr(name, pattern->word) || !die__is_cxx(die))
		return name_pattern__matches(pattern, name);
	/* GCC gives no linkage name to a C++ function that is local to its file. */
	qualified = die__qualified_name(die);
	match = qualified && name_pattern__matches(pattern, qualified);
	free(qualified);
	return match;
}

/* Returns a pointer to the cached answer to whether @instance matches; NULL when out of memory. */
static bool *verdict_of(struct search *search, struct instance *instance)
{
	Dwarf_Die origin = die__origin(&instance->die);
	bool added, *verdict = hash_map__findnew(&search->verdicts, &origin.addr,
						 sizeof(origin.addr), sizeof(bool), &added);

	if (verdict && added)
		*verdict = !search->pattern.version && die_matches(search, &origin) &&
			   in_file(search, &origin);
	return verdict;
}

/*
 * GCC can split a function in two, and inline the second part back into the first. In DWARF that
 * looks like a recursive call made at the function's own declaration.
 */
static bool is_own_part(struct instance *instance)
{
	Dwarf_Die *die = &instance->die;
	u64 column = die__number(die, DW_AT_call_column, 0);

	return die__origin(die).addr == die__origin(&instance__caller(instance)->die).addr &&
	       die__number(die, DW_AT_call_line, 0) == die__number(die, DW_AT_decl_line, 0) &&
	       (!column || column == die__number(die, DW_AT_decl_column, 0));
}

static int find_inlined(struct search *search, struct error *err)
{
	/* A symbol may be an alias, and DWARF may know the function only by its other name. */
	vec__for_each(symbol, &search->symbols) {
		struct instance *own = debuginfo__function_at(search->info, symbol->addr);
		bool *verdict = own && !symbol->ifunc ? verdict_of(search, own) : NULL;

		if (verdict && own->entry == symbol->addr)
			*verdict = in_file(search, &own->die);
	}
	vec__for_each(instance, &search->info->instances) {
		bool *verdict = instance->depth ? verdict_of(search, instance) : &(bool){ false };

		if (!verdict ||
		    (*verdict && !is_own_part(instance) && vec__append(&search->inlined, instance)))
			return error__nomem(err);
	}
	return 0;
}

static int list_heads(struct search *search, struct error *err)
{
	vec__for_each(symbol, &search->symbols) {
		size_t len;

		if (func_symbol__piece(symbol->name, &len) != FUNCTION_PART &&
		    !hash_map__findnew(&search->heads, symbol->name, len, 0, NULL))
			return error__nomem(err);
	}
	return 0;
}

/* Returns whether calls of the function that @part was split from hit a probe before @part. */
static bool head_is_probed(const struct search *search, const struct func_symbol *part,
			   bool inlines)
{
	struct instance *own = inlines ? debuginfo__function_at(search->info, part->addr) : NULL;
	size_t len;

	func_symbol__piece(part->name, &len);
	if (hash_map__find(&search->heads, part->name, len))
		return true;
	vec__for_each(instance, &search->inlined) {
		if (own && die__origin(&own->die).addr == die__origin(&(*instance)->die).addr)
			return true;
	}
	return false;
}

static bool takes_inlined(const struct search *search)
{
	const struct perf_probe_point *point = search->point;

	return search->info && !point->retprobe && !point->offset && !point->entry_only &&
	       point->inlines != PROBE_INLINES_NO;
}

static int add_symbol(struct search *search, struct func_symbol symbol, struct error *err)
{
	const struct perf_probe_point *point = search->point;
	bool inlines = takes_inlined(search), glob = search->pattern.glob;
	size_t len;

	if (point->file) {
		struct instance *own = debuginfo__function_at(search->info, symbol.addr);

		if (!own || !in_file(search, &own->die))
			return 0;
	}
	if (func_symbol__piece(symbol.name, &len) == FUNCTION_PART && !point->line &&
	    strcmp(symbol.name, search->pattern.name) != 0) {
		bool has_head = head_is_probed(search, &symbol, inlines);

		if (!has_head && !glob)
			pr_warning(
				"only %s is left of %s, so calls that return before that part are missed",
				symbol.name, point->function);
		else if (!search->info && !glob)
			pr_warning(
				"%s may be called straight from inlined copies of %s; those calls are missed",
				symbol.name, point->function);
		if (has_head)
			return 0;
	}
	if (symbol.ifunc && search->image->ops->resolve_ifunc(search->image, &symbol, err)) {
		if (glob && !search->nr_unresolved++)
			search->unresolved = *err;
		else if (glob)
			pr_verbose("left out of %s: %s", point->function, err->message);
		return glob ? 0 : error__code(err);
	}
	return places__add(search->places,
			   (struct place){ .addr = symbol.addr, .function = symbol }, err);
}

static int explain_miss(struct search *search, struct error *err)
{
	const struct perf_probe_point *point = search->point;
	struct image *image = search->image;
	size_t len;

	if (search->inlined.nr) {
		error__set(err, EINVAL, "%s exists only as inlined copies", point->function);
		if (point->entry_only && !point->retprobe && !point->offset)
			return error__hint(
				err,
				"those have no entry of their own; probe a function that calls it, or probe the copies in perf's dialect: [exec=FILE;]NAME=%s",
				point->function);
		return error__hint(err, "those have no %s; probe a function that calls it",
				   point->retprobe ? "return" :
				   point->offset   ? "offsets" :
						     "entry of their own");
	}
	if (func_symbol__piece(search->pattern.name, &len) == FUNCTION_COLD)
		return error__set(err, EINVAL,
				  "%s is no function, but a part of one that is jumped to",
				  point->function);
	error__set(err, ENOENT, "%s has no function %s%s%s", image->title, point->function,
		   point->file ? " in " : "", point->file ?: "");
	if (point->file && search->symbols.nr) {
		struct instance *own =
			debuginfo__function_at(search->info, search->symbols.items->addr);
		const char *path = own ? die__source_file(&own->die) : NULL;

		return path ? error__hint(err, "there is one in %s", path) : error__code(err);
	}
	if (name_pattern__suggest(&search->pattern, image, err) || search->info)
		return error__code(err);
	return error__hint(err, "%s; %s",
			   image->stripped ? "it is stripped" :
					     "only DWARF knows a function that was inlined",
			   image->ops->debuginfo_hint);
}

static int open_debuginfo(struct search *search, bool exported, struct error *err)
{
	const struct perf_probe_point *point = search->point;
	bool wanted = !point->entry_only && !point->offset &&
		      (point->inlines == PROBE_INLINES_YES ||
		       (point->inlines == PROBE_INLINES_DEFAULT && !exported));

	if (point->file || point->line) {
		search->info =
			image__need_debuginfo(search->image, point->line ? "a line" : "@SRC", err);
		if (!search->info)
			return error__code(err);
	} else if (wanted || !search->symbols.nr) {
		search->info = image__debuginfo(search->image);
	}
	return search->info ? debuginfo__list(search->info, err) : 0;
}

/* Fails early if there are too many sites. Aliases share a site, so count distinct addresses. */
static int check_count(const struct search *search, struct error *err)
{
	places_t places = { .limit = search->places->limit };
	int ret = 0;

	if (search->point->file || search->symbols.nr <= places.limit)
		return 0;
	vec__for_each(symbol, &search->symbols)
		ret = ret ?: places__add(&places, (struct place){ .addr = symbol->addr }, err);
	places__exit(&places);
	return ret;
}

static int search_image(struct search *search, struct error *err)
{
	const struct perf_probe_point *point = search->point;
	bool exported = false;

	if (find_symbols(search, &exported, err) || check_count(search, err) ||
	    list_heads(search, err) || open_debuginfo(search, exported, err) ||
	    (search->info && find_inlined(search, err)))
		return error__code(err);
	vec__for_each(symbol, &search->symbols) {
		if (add_symbol(search, *symbol, err))
			return error__code(err);
	}
	if (search->nr_unresolved)
		pr_warning("left out of %s: %s%s", point->function, search->unresolved.message,
			   search->nr_unresolved > 1 ? "; so are other IFUNCs, which -v names" :
						       "");
	vec__for_each(instance, &search->inlined) {
		if (takes_inlined(search) &&
		    places__add_instance(search->places, search->image, *instance,
					 (*instance)->entry, err))
			return error__code(err);
	}
	if (!search->places->nr)
		return explain_miss(search, err);
	if (point->retprobe && search->inlined.nr && point->inlines != PROBE_INLINES_NO)
		pr_warning("%s is also inlined in %zu place%s, where a return probe cannot see it",
			   point->function, search->inlined.nr, text__plural(search->inlined.nr));
	return 0;
}

int function_search__add_entries(places_t *places, struct image *image,
				 const struct perf_probe_point *point, struct error *err)
{
	struct search search = { .image = image, .point = point, .places = places };
	int ret = name_pattern__init(&search.pattern, point->function, err) ?:
			  search_image(&search, err);

	name_pattern__exit(&search.pattern);
	hash_map__exit(&search.verdicts);
	hash_map__exit(&search.heads);
	vec__exit(&search.symbols);
	vec__exit(&search.inlined);
	return ret;
}
