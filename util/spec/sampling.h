/* SPDX-License-Identifier: GPL-2.0-only */
/* How often events sample and what a sample holds: set by options, and by each event's terms. */
#ifndef UTIL_SPEC_SAMPLING_H
#define UTIL_SPEC_SAMPLING_H

#include "util/spec/term.h"

#define FREQUENCY_MAX	    UINT64_MAX /* -F max */
#define DEFAULT_STACK_SIZE  8192
#define DEFAULT_UNWIND_SIZE 32768

enum call_graph {
	CALL_GRAPH_NONE,
	CALL_GRAPH_FP,
	CALL_GRAPH_DWARF,  /* the reader unwinds a copy of the stack */
	CALL_GRAPH_UNWIND, /* the recorder does */
};

/* Zero means the default. */
struct sampling {
	u64 frequency;
	u64 period;
	u64 max_samples; /* of each evsel */
	enum call_graph call_graph;
	u32 stack_size; /* bytes of user stack that dwarf and unwind copy */
	u16 max_stack;	/* frames in a callchain */
	bool no_inherit;
	bool overwrite; /* the newest samples stay in memory until a dump */
	bool addresses;
	bool cpu;
	bool raw;
	bool use_clockid;
	s32 clockid;
};

/* "fp[,FRAMES]", "unwind[,BYTES]", "dwarf[,BYTES]" or "no". */
int sampling__parse_call_graph(struct sampling *sampling, const char *text, struct error *err);
int sampling__parse_frequency(struct sampling *sampling, const char *text, struct error *err);
int sampling__parse_period(struct sampling *sampling, const char *text, struct error *err);
int sampling__parse_clock(struct sampling *sampling, const char *text, struct error *err);

/* How many bytes of the user stack a sample copies, or 0 for none. */
static inline u32 sampling__stack_size(const struct sampling *sampling)
{
	if (sampling->call_graph == CALL_GRAPH_UNWIND)
		return sampling->stack_size ?: DEFAULT_UNWIND_SIZE;
	if (sampling->call_graph != CALL_GRAPH_DWARF)
		return 0;
	return sampling->stack_size ?: DEFAULT_STACK_SIZE;
}

/* Returns 1 if it took @term, 0 if that is about something else, or a negative errno. */
int sampling__apply_term(struct sampling *sampling, const struct term *term, struct error *err);

#endif
