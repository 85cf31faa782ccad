/* SPDX-License-Identifier: GPL-2.0-only */
/* A run's evsels, in libperf's evlist, and the perf events opened for them. */
#ifndef UTIL_RECORD_EVLIST_H
#define UTIL_RECORD_EVLIST_H

#include "util/record/evsel.h"
#include "util/record/pins.h"

#include <internal/evlist.h>

/* Enough for most forks that are under way to end. */
#define FORK_US 1000

/* An evsel on one thread and one CPU. libperf's table of these cannot grow as threads appear. */
struct event_fd {
	u64 id;
	int fd;	       /* -1 once closed */
	int cpu_index; /* in the target's CPUs */
	int cpu;       /* -1 for one that counts on all */
	struct evsel *evsel;
};

struct evlist {
	struct perf_evlist core;
	/*
	 * Reports mmaps, names, forks and exits. It is an event of its own so that its losses are
	 * not counted as samples, but the file shows it as a part of the first evsel.
	 */
	struct evsel *tracker;
	VEC(struct event_fd) fds; /* by rising ID */
	struct pins pins;
	bool running_tasks; /* the target may fork while its events are opened and enabled */
	bool may_miss;	    /* threads were started meanwhile: see strays.h */
	bool may_overlap;   /* a thread may have an evsel twice: inherited, and opened on it */
};

#define evlist__for_each(pos, evlist)                                  \
	for (struct evsel * (pos) = evlist__next(evlist, NULL); (pos); \
	     (pos) = evlist__next(evlist, pos))

void evlist__init(struct evlist *evlist);
/* Takes over @evsel. */
void evlist__add(struct evlist *evlist, struct evsel *evsel);
/* The first evsel for a NULL @prev, and NULL after the last. */
struct evsel *evlist__next(struct evlist *evlist, struct evsel *prev);
/* The first that is called @name, or that is once its terms and modifiers are left out; or NULL. */
struct evsel *evlist__find(struct evlist *evlist, const char *name);

/* Opens every evsel and the tracker on the target, disabled. */
int evlist__open(struct evlist *evlist, struct target *target, struct error *err);
/* Enables the tracker, or else the rest, but for what the workload's exec will enable. */
int evlist__enable(struct evlist *evlist, bool tracker, struct error *err);
void evlist__disable_evsel(struct evlist *evlist, const struct evsel *evsel);
void evlist__disable(struct evlist *evlist);
/* Adds the kernel's counts, of the event and of lost samples, to each evsel's totals. */
int evlist__read_totals(struct evlist *evlist, struct error *err);

struct event_fd *evlist__fd_by_id(const struct evlist *evlist, u64 id);
const struct event_fd *evlist__first_fd(const struct evlist *evlist, const struct evsel *evsel);

/* Closes and frees everything, which takes the kernel about 0.1 s for each trace event. */
void evlist__exit(struct evlist *evlist);

#endif
