/* SPDX-License-Identifier: GPL-2.0-only */
/* A run's evsels. */
#ifndef UTIL_EVENT_EVLIST_H
#define UTIL_EVENT_EVLIST_H

#include "util/event/evsel.h"

/*
 * A uprobe event that runs a program and is not recorded. The kernel plants it only in the
 * processes that have a perf event of it, so each of the target's tasks gets an idle one.
 */
struct anchor {
	u64 id; /* in tracefs */
	bool inherit;
};

/* All zeroes is an empty list. */
struct evlist {
	VEC(struct evsel *) all;
	/*
	 * The tracker is an event of its own so that its losses are not counted as samples. The
	 * file shows it as a part of the first evsel.
	 */
	struct evsel tracker;
	struct evsel calls; /* an EVSEL_CALLS if it has a tev. No sink gets its samples. */
	VEC(struct evsel *) map_counters;
	VEC(struct anchor) anchors;
};

#define evlist__for_each(pos, evlist)                             \
	for (struct evsel * (pos) = evlist__at(evlist, 0); (pos); \
	     (pos) = evlist__at(evlist, (pos)->index + 1))

/* Takes over @evsel, and deletes it on failure. A NULL @evsel passes on the error in @err. */
int evlist__add(struct evlist *evlist, struct evsel *evsel, struct error *err);
/* The first that is called @name, or that is once its terms and modifiers are left out; or NULL. */
struct evsel *evlist__find(const struct evlist *evlist, const char *name);
bool evlist__has_kind(const struct evlist *evlist, enum evsel_kind kind);
bool evlist__inherits_uprobes(const struct evlist *evlist);
void evlist__exit(struct evlist *evlist);

static inline struct evsel *evlist__at(const struct evlist *evlist, size_t index)
{
	return index < evlist->all.nr ? evlist->all.items[index] : NULL;
}

#endif
