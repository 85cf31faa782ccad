/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives each perf event array that programs send to, and each BPF ring buffer, its evsel. */
#ifndef UTIL_EVENT_OUTPUT_EVSELS_H
#define UTIL_EVENT_OUTPUT_EVSELS_H

#include "util/event/event-arrays.h"
#include "util/event/output-type.h"

/* What outputs are added to, and with which options. */
struct output_plan {
	struct evlist *evlist;
	event_arrays_t *arrays;
	const struct sampling *sampling;
	const struct output_opts *opts;
	bool untyped; /* nothing will look at their fields */
};

int outputs__add_object(const struct output_plan *plan, const struct bpf_file *file,
			struct error *err);
/* After the last object: checks the options, and gives the typed outputs their formats. */
int outputs__finish(const struct output_plan *plan, struct error *err);
/* Enters in their ledgers what the wrappers have counted. */
void outputs__settle(const struct evlist *evlist);
/* After the run: warns of all that is missing from them or wrong in them. */
void outputs__warn(const struct evlist *evlist);

#endif
