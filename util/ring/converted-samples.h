/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Converts the raw data of the kernel's probe samples to the readable form of probe/readable.h, and
 * then applies any filter that has to run in user space.
 */
#ifndef UTIL_RING_CONVERTED_SAMPLES_H
#define UTIL_RING_CONVERTED_SAMPLES_H

#include "util/event/evsel.h"

/* Scratch buffers. A zeroed struct is ready for use. */
struct sample_converter {
	struct buf raw, sample;
};

static inline bool evsel__needs_converter(const struct evsel *evsel)
{
	return evsel->kind == EVSEL_TRACE && (evsel->tev->converts || evsel->late_filter);
}

/*
 * Replaces *@record with the converted sample, which is valid until the next call. Sets *@record to
 * NULL if the sample is too long or cannot be converted. Clears *@whole if a string was truncated.
 * Returns false if @evsel->late_filter rejects the sample.
 */
bool sample_converter__take(struct sample_converter *converter, const struct evsel *evsel,
			    const struct perf_event_header **record, bool *whole);
void sample_converter__exit(struct sample_converter *converter);

#endif
