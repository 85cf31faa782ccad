/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns a sample into the frames of its stack: unwinds the stack, then resolves the addresses. */
#ifndef UTIL_ANALYZE_STACKS_H
#define UTIL_ANALYZE_STACKS_H

#include "util/analyze/frames.h"
#include "util/analyze/mapped-cfi.h"

#define MAX_UNWOUND 4096

/* What unwinder__walk() found for a sample. */
struct unwound_stack {
	const union perf_event *record;
	u32 nr;
	enum stack_cut cut;
	u64 ips[];
};

struct stack {
	struct frame *own;	     /* the frame at the sample's ip */
	struct frame *const *frames; /* the callchain, innermost first */
	u32 depth;
};

struct stack_conf {
	bool callchains;
	bool inlines; /* expand inlined functions in DWARF stacks */
	u32 max_depth;
};

/* Returns the most user frames to unwind for one sample. */
static inline u32 stack_conf__max_unwound(const struct stack_conf *conf)
{
	return min_t(u32, conf->max_depth, MAX_UNWOUND);
}

struct stacks {
	struct stack_conf conf;
	struct frames frames;
	/* Its arch is NULL if we cannot unwind the recording's architecture. */
	struct mapped_cfi cfi;
	bool warned_of_arch;
	u64 lbr_depth;
	struct cut_counts cuts;
	u64 nr_walks; /* how often a stack copy was needed */

	/* The results of stacks__unwind(). */
	u64 *unwound; /* user addresses from a stack dump or from an LBR call stack */
	size_t nr_unwound;
	size_t nr_recorded; /* how many callchain entries come before @unwound */
	u64 link;	    /* the user-space link register, or 0 */
	enum stack_cut cut;

	VEC(u64) mended; /* a copy of the callchain with the link register inserted */
	VEC(struct frame *) found;
};

/* @stacks must be zeroed. This and the next four functions return 0 or -ENOMEM. */
int stacks__init(struct stacks *stacks, const struct stack_conf *conf, struct machine *machine,
		 const struct reader *reader);
/* Finds the addresses of @sample's stack, and counts the stack in @stacks->cuts. */
int stacks__unwind(struct stacks *stacks, const struct maps *maps, const struct sample *sample);
/* Resolves the addresses that stacks__unwind() has found. @stack is valid until the next call. */
int stacks__name(struct stacks *stacks, const struct maps *maps, const struct sample *sample,
		 struct stack *stack);
/* Calls stacks__unwind(), and then stacks__name(). */
int stacks__resolve(struct stacks *stacks, const struct maps *maps, const struct sample *sample,
		    struct stack *stack);
/* Like stacks__resolve(), for a sample that is already counted in @stacks->cuts. */
int stacks__resolve_again(struct stacks *stacks, const struct maps *maps,
			  const struct sample *sample, struct stack *stack);

/*
 * Sets *@entries to the entries of @sample's callchain that come before @stacks->unwound, with the
 * link register inserted if the caller is missing. Call one of the four functions above first. The
 * entries are valid until the next call. Returns 0 or -ENOMEM.
 */
int stacks__recorded(struct stacks *stacks, const struct maps *maps, const struct sample *sample,
		     const u64 **entries, size_t *nr_entries);

/*
 * For a reader that keeps no frames, or only those of frames__keep(): makes them short-lived, as
 * frames.h describes. It does nothing if some of @events have stacks in which inlined functions are
 * shown, since those are slow to find.
 */
void stacks__prefer_short_lived(struct stacks *stacks, const struct data_events *events);
void stacks__exit(struct stacks *stacks);

#endif
