/* SPDX-License-Identifier: GPL-2.0-only */
/* Creates an evsel for each BPF ring buffer, and each perf event array that programs send to. */
#ifndef UTIL_EVENT_OUTPUT_EVSELS_H
#define UTIL_EVENT_OUTPUT_EVSELS_H

#include "util/event/event-arrays.h"
#include "util/event/output-type.h"

/* The lists that outputs are added to, and the options that apply to them. */
struct output_plan {
	struct evlist *evlist;
	event_arrays_t *arrays;
	const struct sampling *sampling;
	const struct output_opts *opts;
	bool untyped; /* nothing will read the records' fields, so choose no types */
};

int outputs__add_object(const struct output_plan *plan, const struct bpf_file *file,
			struct error *err);
/* Checks the options, and builds the formats of typed outputs. Call this after the last object. */
int outputs__finish(const struct output_plan *plan, struct error *err);
/* Copies the gates' counts of foreign and refused records into the outputs' ledgers. */
void outputs__settle(const struct evlist *evlist);
/* Warns, after the run, about output records that were lost or did not fit their type. */
void outputs__warn(const struct evlist *evlist);

#endif
