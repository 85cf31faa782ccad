/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which evsel goes into which perf event array. It is either an output that programs send to, or a
 * counter that they read. The kernel lets no inherited event into a map, so both are opened on
 * whole CPUs, and lie at those CPUs' indices.
 */
#ifndef UTIL_EVENT_EVENT_ARRAYS_H
#define UTIL_EVENT_EVENT_ARRAYS_H

#include "util/event/event-fds.h"
#include "util/object/bpf-file.h"

struct event_array_entry {
	const struct loaded_map *map;
	const struct map_term *term; /* with the indices, or NULL for all */
	struct evsel *evsel;
};

typedef VEC(struct event_array_entry) event_arrays_t;

/* Whether the map:NAME.event= @term means an output, and not a counter. */
bool event_arrays__term_is_output(const struct evlist *evlist, const struct map_term *term);
/* Checks every .event term of @file, and adds the counters that they name. */
int event_arrays__add_counters(event_arrays_t *arrays, struct evlist *evlist,
			       const struct bpf_file *file, struct error *err);
/* Opens the counters, and puts them and the open outputs into their arrays. */
int event_arrays__fill(const event_arrays_t *arrays, const struct event_fds *fds,
		       struct error *err);

#endif
