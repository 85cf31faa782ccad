/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Puts evsels into BPF_MAP_TYPE_PERF_EVENT_ARRAY maps. Such an evsel is either an output that
 * programs send to, or a counter that they read. The kernel accepts no inherited event in a map, so
 * both kinds are opened per CPU, for all tasks. Each event is stored at the index of its CPU.
 */
#ifndef UTIL_EVENT_EVENT_ARRAYS_H
#define UTIL_EVENT_EVENT_ARRAYS_H

#include "util/event/event-fds.h"
#include "util/object/bpf-file.h"

struct event_array_entry {
	const struct loaded_map *map;
	const struct map_term *term; /* selects the indices to fill; NULL means all */
	struct evsel *evsel;
};

typedef VEC(struct event_array_entry) event_arrays_t;

/* Returns whether @term, a map:NAME.event= term, names an output rather than a counter. */
bool event_arrays__term_is_output(const struct evlist *evlist, const struct map_term *term);
/*
 * Checks every map:NAME.event= term of @file. Adds the counters that the terms name to @evlist and
 * to @arrays.
 */
int event_arrays__add_counters(event_arrays_t *arrays, struct evlist *evlist,
			       const struct bpf_file *file, struct error *err);
/* Opens the counters, and stores them and the already open outputs in their maps. */
int event_arrays__fill(const event_arrays_t *arrays, const struct event_fds *fds,
		       struct error *err);

#endif
