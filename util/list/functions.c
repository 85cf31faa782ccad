// SPDX-License-Identifier: GPL-2.0-only
/* Lists the functions of a program or a library, with their parameters from DWARF. */
#include "util/image/debuginfo.h"
#include "util/image/name-pattern.h"
#include "util/list/catalog.h"
#include "util/spec/probe-point.h"
#include "util/spec/words.h"
#include "util/sym/demangle.h"

struct search {
	struct catalog *catalog;
	struct image *image;
	const struct catalog_query *query;
	struct hash_map instances; /* by entry address */
	bool indexed;
	struct buf name;
};

/* Whether -e would parse all of @name as a function name. */
static bool reads_back(const char *name)
{
	struct perf_probe_point point = {};
	struct error err;
	bool same = !perf_probe_point__parse(&point, name, &err) && point.function &&
		    strcmp(point.function, name) == 0;

	perf_probe_point__exit(&point);
	return same;
}

/* Writes the name as -e takes it. A C++ name keeps its parameters, which distinguish overloads. */
static void spell(const struct func_symbol *function, size_t len, struct buf *out)
{
	char *plain;

	buf__truncate(out, 0);
	buf__add(out, function->name, len);
	plain = demangle(buf__text(out), true);
	if (plain && reads_back(plain)) {
		buf__truncate(out, 0);
		buf__printf(out, "%s", plain);
	} else if (strspn(function->name, WORD_CHARS) < len && !reads_back(buf__text(out))) {
		buf__truncate(out, 0);
		for (size_t i = 0; i < len; i++)
			buf__printf(out, "%s%c", strchr(WORD_CHARS, function->name[i]) ? "" : "\\",
				    function->name[i]);
	}
	if (function->old_version && function->version)
		buf__printf(out, "@%s", function->version);
	free(plain);
}

static int index_instances(struct search *search, struct error *err)
{
	struct debuginfo *info = search->indexed ? NULL : image__debuginfo(search->image);

	search->indexed = true;
	if (!info)
		return 0;
	if (debuginfo__list(info, err))
		return error__code(err);
	vec__for_each(instance, &info->instances) {
		struct instance **slot;

		if (instance->depth)
			continue;
		slot = hash_map__findnew(&search->instances, &instance->entry, sizeof(u64),
					 sizeof(*slot), NULL);
		if (!slot)
			return error__nomem(err);
		*slot = *slot ?: instance;
	}
	return 0;
}

static int describe(struct search *search, struct catalog_entry *entry,
		    const struct func_symbol *function, struct error *err)
{
	struct place place = { .addr = function->addr, .function = *function };
	struct instance **instance;
	struct scope scope = {};
	int ret;

	if (index_instances(search, err))
		return error__code(err);
	instance = hash_map__find(&search->instances, &function->addr, sizeof(u64));
	if (!instance)
		return 0;
	place.instance = *instance;
	ret = scope__from_dwarf(&scope, search->image, &place, err);
	catalog__describe(search->catalog, entry, &scope);
	scope__exit(&scope);
	return ret;
}

static int add_function(struct search *search, const struct func_symbol *function,
			struct error *err)
{
	struct catalog *catalog = search->catalog;
	struct catalog_entry *entry;
	size_t len;

	if (func_symbol__piece(function->name, &len) == FUNCTION_COLD)
		return 0;
	spell(function, len, &search->name);
	catalog->failed |= search->name.failed;
	entry = catalog__add(catalog, CATALOG_FUNCTION, "%s/%s:%s", search->query->prefix,
			     search->query->file, buf__text(&search->name));
	/* The DWARF at an IFUNC's address describes its resolver, so do not use it. */
	return !entry || catalog->names_only || function->ifunc ?
		       0 :
		       describe(search, entry, function, err);
}

int catalog__add_functions(struct catalog *catalog, struct user_image *binary,
			   const struct catalog_query *query, struct error *err)
{
	struct search search = { catalog, &binary->image, .query = query };
	struct name_pattern pattern;
	int ret = name_pattern__init(&pattern, query->name, err) ?:
			  image__add_extra_functions(search.image, err);

	vec__for_each(function, &search.image->functions) {
		if (!ret && name_pattern__matches(&pattern, function->name) &&
		    (!pattern.version || strcmp(pattern.version, function->version ?: "") == 0))
			ret = add_function(&search, function, err);
	}
	name_pattern__exit(&pattern);
	hash_map__exit(&search.instances);
	buf__exit(&search.name);
	return ret;
}
