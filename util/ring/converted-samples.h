/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives the samples that the kernel takes the records of probe/readable.h, and filters them. */
#ifndef UTIL_RING_CONVERTED_SAMPLES_H
#define UTIL_RING_CONVERTED_SAMPLES_H

#include "util/event/evsel.h"

/* All zeroes is a new one. */
struct sample_converter {
	struct buf raw, sample;
};

static inline bool evsel__needs_converter(const struct evsel *evsel)
{
	return evsel->kind == EVSEL_TRACE && (evsel->tev->converts || evsel->late_filter);
}

/*
 * Replaces *@record with one that lasts until the next call, or with NULL if that is too long.
 * Clears *@whole if a string is cut. Returns false if the filter leaves it out.
 */
bool sample_converter__take(struct sample_converter *converter, const struct evsel *evsel,
			    const struct perf_event_header **record, bool *whole);
void sample_converter__exit(struct sample_converter *converter);

#endif
