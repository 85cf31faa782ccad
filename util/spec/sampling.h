/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sampling settings: how often an event samples, and what each sample contains. They come from the
 * command's options and from each event's terms.
 */
#ifndef UTIL_SPEC_SAMPLING_H
#define UTIL_SPEC_SAMPLING_H

#include "util/spec/term.h"

#define FREQUENCY_MAX	    UINT64_MAX /* -F max */
#define DEFAULT_STACK_SIZE  8192
#define DEFAULT_UNWIND_SIZE 32768

enum call_graph {
	CALL_GRAPH_NONE,
	CALL_GRAPH_FP,
	CALL_GRAPH_DWARF,  /* the stack copy is recorded, and unwound by the reader */
	CALL_GRAPH_UNWIND, /* the stack copy is unwound while recording */
};

/* A member that is 0 has its default. */
struct sampling {
	u64 frequency;
	u64 period;
	u64 max_samples; /* for each evsel: the nr= term */
	enum call_graph call_graph;
	u32 stack_size; /* bytes of user stack to copy, for dwarf and unwind */
	u16 max_stack;	/* the most frames in a callchain */
	bool no_inherit;
	bool overwrite; /* keep the newest samples in memory until a dump */
	bool addresses;
	bool cpu;
	bool raw;
	bool use_clockid;
	s32 clockid;
};

/* Parses @text, which is "fp[,FRAMES]", "unwind[,BYTES]", "dwarf[,BYTES]" or "no". */
int sampling__parse_call_graph(struct sampling *sampling, const char *text, struct error *err);
int sampling__parse_frequency(struct sampling *sampling, const char *text, struct error *err);
int sampling__parse_period(struct sampling *sampling, const char *text, struct error *err);
int sampling__parse_clock(struct sampling *sampling, const char *text, struct error *err);

/* Returns how many bytes of user stack the call graph mode copies into each sample, or 0. */
static inline u32 sampling__stack_size(const struct sampling *sampling)
{
	if (sampling->call_graph == CALL_GRAPH_UNWIND)
		return sampling->stack_size ?: DEFAULT_UNWIND_SIZE;
	if (sampling->call_graph != CALL_GRAPH_DWARF)
		return 0;
	return sampling->stack_size ?: DEFAULT_STACK_SIZE;
}

/* Applies @term. Returns 1 if it is a sampling term, 0 if it is not, or a negative errno. */
int sampling__apply_term(struct sampling *sampling, const struct term *term, struct error *err);

#endif
