// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/evlist.h"

#include "util/base/text.h"

int evlist__add(struct evlist *evlist, struct evsel *evsel, struct error *err)
{
	int ret;

	if (!evsel)
		return error__code(err);
	if (evsel->kind == EVSEL_MAP_COUNTER) {
		ret = vec__append(&evlist->map_counters, evsel);
	} else {
		evsel->index = evlist->all.nr;
		ret = vec__append(&evlist->all, evsel);
	}
	if (!ret)
		return 0;
	evsel__delete(evsel);
	return error__nomem(err);
}

struct evsel *evlist__find(const struct evlist *evlist, const char *name)
{
	struct evsel *near = NULL;

	evlist__for_each(evsel, evlist) {
		const char *rest = text__after(evsel->name, name);

		if (rest && !*rest)
			return evsel;
		if (rest && !near && !evsel->tev &&
		    (*rest == '/' || (*rest == ':' && evsel->kind == EVSEL_COUNTER)))
			near = evsel;
	}
	return near;
}

bool evlist__has_kind(const struct evlist *evlist, enum evsel_kind kind)
{
	evlist__for_each(evsel, evlist) {
		if (evsel->kind == kind)
			return true;
	}
	return false;
}

bool evlist__inherits_uprobes(const struct evlist *evlist)
{
	bool any = false;

	evlist__for_each(evsel, evlist)
		any |= (evsel__is_uprobe(evsel) || evlist->calls.tev) &&
		       !evsel->sampling.no_inherit;
	vec__for_each(anchor, &evlist->anchors)
		any |= anchor->inherit;
	return any;
}

void evlist__exit(struct evlist *evlist)
{
	vec__for_each(evsel, &evlist->all)
		evsel__delete(*evsel);
	vec__for_each(counter, &evlist->map_counters)
		evsel__delete(*counter);
	vec__exit(&evlist->all);
	vec__exit(&evlist->map_counters);
	vec__exit(&evlist->anchors);
}
