/* SPDX-License-Identifier: GPL-2.0-only */
/* What follows NAME= in a section name: POINT [ARG...]. */
#ifndef UTIL_SPEC_PROBE_POINT_H
#define UTIL_SPEC_PROBE_POINT_H

#include <string.h>

#include "util/spec/probe-arg.h"

#define PROBE_SITES_MAX 1000

enum probe_inlines {
	PROBE_INLINES_DEFAULT, /* yes, except where that alone would open a separate debug file */
	PROBE_INLINES_YES,
	PROBE_INLINES_NO,
};

/* Whether a span of --slower-than starts at a probe, and where that ends. */
enum probe_timing {
	TIMING_NONE,
	TIMING_TO_RETURN,
	TIMING_UNTIL, /* another probe */
};

/* All zeroes but for @function is that function's entry. */
struct perf_probe_point {
	const char *text;     /* the POINT as it was written; NULL if it was not parsed */
	const char *function; /* may be a glob, or end in @VERSION; NULL for SRC:LINE, 0xADDRESS */
	const char *file;
	u32 line;   /* counted from the function's first, if there is a function */
	u64 offset; /* into the function; with neither function nor file, the address */
	bool retprobe;
	VEC(struct perf_probe_arg) args;

	/* The parser leaves these alone. */
	enum probe_inlines inlines;
	bool force;
	/* The program reads PT_REGS_PARMn by itself, so inlined copies are of no use to it. */
	bool entry_only;
	bool one_line;	 /* it was given to -e, so no program of the user's runs there */
	bool unrecorded; /* it only ends spans, so its events need no names of their own */
	bool event_per_function;
	enum probe_timing timing;
	u32 max_sites; /* 0 stands for PROBE_SITES_MAX */

	struct arena arena;
};

/* Call perf_probe_point__exit() whatever the result. */
int perf_probe_point__parse(struct perf_probe_point *point, const char *text, struct error *err);
/* Adds ARGs, with spaces between them. */
int perf_probe_point__parse_args(struct perf_probe_point *point, const char *text,
				 struct error *err);
void perf_probe_point__exit(struct perf_probe_point *point);

static inline bool perf_probe_point__is_glob(const struct perf_probe_point *point)
{
	return strpbrk(point->function ?: "", "*?[");
}

/* The point by which places are looked for. A call that is timed needs one that returns. */
static inline struct perf_probe_point
perf_probe_point__for_search(const struct perf_probe_point *point)
{
	struct perf_probe_point copy = *point;

	copy.retprobe |= point->timing == TIMING_TO_RETURN;
	return copy;
}

/* For messages. */
static inline const char *perf_probe_point__name(const struct perf_probe_point *point)
{
	return point->text ?: point->function ?: "the address";
}

#endif
