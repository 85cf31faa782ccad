// SPDX-License-Identifier: GPL-2.0-only
#include "util/spec/map-term.h"

#include <string.h>

#include "util/base/text.h"

static int parse_index(char *text, u32 *index, struct error *err)
{
	u64 value;

	text = text__trim(text);
	if (!text__to_u64(text, &value) || value > UINT32_MAX) {
		error__set(err, EINVAL, "\"%s\" is not an index", text);
		return error__hint(err, "write [all], or a list such as [0,3...5]");
	}
	*index = value;
	return 0;
}

static int parse_indices(struct map_term *term, char *list, struct error *err)
{
	list = text__trim(list);
	if (strcmp(list, "all") == 0)
		return 0;
	for (char *first; (first = strsep(&list, ","));) {
		char *dots = strstr(first, "...");
		struct index_range range = {};

		if (dots)
			*dots = '\0';
		if (parse_index(first, &range.first, err) ||
		    parse_index(dots ? dots + strlen("...") : first, &range.last, err))
			return error__code(err);
		if (range.last < range.first)
			return error__set(err, EINVAL, "the range %u...%u runs backwards",
					  range.first, range.last);
		if (vec__append(&term->ranges, range))
			return error__nomem(err);
	}
	return 0;
}

/* Parses term->map, which holds NAME.FIELD[INDICES], and truncates it to NAME. */
static int parse_key(struct map_term *term, struct error *err)
{
	char *indices = term->map, *name = strsep(&indices, "["), *field = strrchr(name, '.');
	char *end = indices ? strchr(indices, ']') : NULL;
	bool ok = field && field != name && term->value && (!indices || (end && !end[1]));

	if (ok && strcmp(field, ".event") == 0) {
		term->kind = MAP_TERM_EVENT;
	} else if (!ok || strcmp(field, ".value") != 0) {
		error__set(err, EINVAL, "cannot read it");
		return error__hint(
			err,
			"write map:NAME.value[INDICES]=NUMBER or map:NAME.event[INDICES]=EVENT");
	}
	*field = '\0';
	if (!end)
		return 0;
	*end = '\0';
	return parse_indices(term, indices, err);
}

/* Takes ownership of the strings in @term, even on failure. */
static int take_term(map_terms_t *map_terms, struct term *term, struct error *err)
{
	struct map_term *added = vec__push(map_terms);
	int ret = 0;

	if (added) {
		added->map = strdup(term->key + strlen("map:"));
		added->value = term->value;
	} else {
		free(term->value);
	}
	if (!added || !added->map)
		ret = error__nomem(err);
	else if (parse_key(added, err))
		ret = error__prefix(err, "term %s", term->key);
	free(term->key);
	return ret;
}

int map_terms__take(map_terms_t *map_terms, terms_t *terms, struct error *err)
{
	size_t kept = 0;
	int ret = 0;

	vec__for_each(term, terms) {
		if (!ret && text__after(term->key, "map:"))
			ret = take_term(map_terms, term, err);
		else
			terms->items[kept++] = *term;
	}
	terms->nr = kept;
	return ret;
}

void map_terms__exit(map_terms_t *map_terms)
{
	vec__for_each(term, map_terms) {
		free(term->map);
		free(term->value);
		vec__exit(&term->ranges);
	}
	vec__exit(map_terms);
}

int map_term__check_indices(const struct map_term *term, u32 entries, struct error *err)
{
	vec__for_each(range, &term->ranges) {
		if (range->last >= entries)
			return error__set(err, ERANGE, "the map %s has %u entries, so no index %u",
					  term->map, entries, range->last);
	}
	return 0;
}

bool map_term__has_index(const struct map_term *term, u32 index)
{
	vec__for_each(range, &term->ranges) {
		if (range->first <= index && index <= range->last)
			return true;
	}
	return !term->ranges.nr;
}
