/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses a probe point and its arguments: the POINT [ARG...] after NAME= in a section name. */
#ifndef UTIL_SPEC_PROBE_POINT_H
#define UTIL_SPEC_PROBE_POINT_H

#include <string.h>

#include "util/spec/name-syntax.h"
#include "util/spec/probe-arg.h"

#define PROBE_SITES_MAX 1000

enum probe_inlines {
	PROBE_INLINES_DEFAULT, /* yes, unless a debug file must be opened just for that */
	PROBE_INLINES_YES,
	PROBE_INLINES_NO,
};

/* Whether a probe starts a --slower-than span, and where the span ends. */
enum probe_timing {
	TIMING_NONE,
	TIMING_TO_RETURN,
	TIMING_UNTIL, /* at the probe that --until names */
};

/* A struct with only @function set means that function's entry. */
struct perf_probe_point {
	const char *text;     /* the POINT as written; NULL if it was not parsed from text */
	const char *function; /* may be a glob or have @VERSION; NULL for SRC:LINE and 0xADDRESS */
	const char *file;
	u32 line;   /* relative to the function's first line, if @function is set */
	u64 offset; /* from the function's start; the address, without @function and @file */
	bool retprobe;
	VEC(struct perf_probe_arg) args;

	/* perf_probe_point__parse() does not set the following members. */
	enum probe_inlines inlines;
	bool force;
	/* The program reads PT_REGS_PARMn itself, so inlined copies are not probed. */
	bool entry_only;
	bool one_line;	 /* given directly to -e, so no user program runs at the probe */
	bool unrecorded; /* only ends spans, so its events need no unique names */
	bool event_per_function;
	enum probe_timing timing;
	u32 max_sites; /* 0 means PROBE_SITES_MAX */

	struct arena arena;
};

/* Parses @text into @point. Call perf_probe_point__exit() even if this fails. */
int perf_probe_point__parse(struct perf_probe_point *point, const char *text, struct error *err);
/* Parses the space-separated ARGs in @text, and appends them to point->args. */
int perf_probe_point__parse_args(struct perf_probe_point *point, const char *text,
				 struct error *err);
void perf_probe_point__exit(struct perf_probe_point *point);

static inline bool perf_probe_point__is_glob(const struct perf_probe_point *point)
{
	return name_syntax__is_glob(point->function ?: "");
}

/*
 * Returns a shallow copy of @point to search for places with. A point that is timed to its return
 * is searched like a return probe, because each place must have a return.
 */
static inline struct perf_probe_point
perf_probe_point__for_search(const struct perf_probe_point *point)
{
	struct perf_probe_point copy = *point;

	copy.retprobe |= point->timing == TIMING_TO_RETURN;
	return copy;
}

/* Returns a name for @point to use in messages. */
static inline const char *perf_probe_point__name(const struct perf_probe_point *point)
{
	return point->text ?: point->function ?: "the address";
}

#endif
