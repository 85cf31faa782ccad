/* SPDX-License-Identifier: GPL-2.0-only */
/* The list of a run's evsels. */
#ifndef UTIL_EVENT_EVLIST_H
#define UTIL_EVENT_EVLIST_H

#include "util/event/evsel.h"

/*
 * An anchor is a uprobe event that runs a program but is not recorded. The kernel installs a uprobe
 * only in processes that have a perf event open on it, so each task of the target gets an idle perf
 * event.
 */
struct anchor {
	u64 id; /* tracefs event ID */
	bool inherit;
};

/* A zeroed struct is an empty list. */
struct evlist {
	VEC(struct evsel *) all;
	/*
	 * The tracker reports mmap, comm, fork and exit records. It is a separate event so that its
	 * lost records are not counted as lost samples. In perf.data its records appear to belong
	 * to the first evsel.
	 */
	struct evsel tracker;
	struct evsel calls; /* the EVSEL_CALLS, used if it has a tev; no sink gets its samples */
	VEC(struct evsel *) map_counters;
	VEC(struct anchor) anchors;
};

#define evlist__for_each(pos, evlist)                             \
	for (struct evsel * (pos) = evlist__at(evlist, 0); (pos); \
	     (pos) = evlist__at(evlist, (pos)->index + 1))

/*
 * Adds @evsel to @evlist, which takes ownership even on failure. If @evsel is NULL, returns the
 * error that is already in @err.
 */
int evlist__add(struct evlist *evlist, struct evsel *evsel, struct error *err);
/*
 * Returns the first evsel called @name. Failing that, returns the first whose name is @name
 * followed by terms or modifiers, or NULL.
 */
struct evsel *evlist__find(const struct evlist *evlist, const char *name);
bool evlist__has_kind(const struct evlist *evlist, enum evsel_kind kind);
bool evlist__inherits_uprobes(const struct evlist *evlist);
void evlist__exit(struct evlist *evlist);

static inline struct evsel *evlist__at(const struct evlist *evlist, size_t index)
{
	return index < evlist->all.nr ? evlist->all.items[index] : NULL;
}

#endif
