/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Resolves addresses to frames: function, dso and source line. Frames, and functions that have a
 * name, are interned, so they can be compared by pointer. A reader that needs a frame only for the
 * current sample can make frames short-lived instead. In a real program most addresses occur once
 * or twice, and resolving one again is cheaper than finding it in a table of all of them.
 */
#ifndef UTIL_ANALYZE_FRAMES_H
#define UTIL_ANALYZE_FRAMES_H

#include "util/analyze/machine.h"

struct function {
	const char *name; /* demangled; NULL where there is no symbol */
	struct dso *dso;  /* NULL where nothing is mapped */
	u64 start;	  /* the symbol's start; without a symbol, the address shown as the name */
	char level; /* perf's letter: '.' for user space, 'k' for the kernel, 'H' for the rest */
	bool inlined;
	bool lacks_name; /* it is in a dso and has no symbol, or it is in CPython */
	/* For an inlined function, the first copy seen with this name. Otherwise this one. */
	const struct function *original;
};

/* Text that a printer has formatted once, and caches for reuse. */
struct memo {
	u32 style;
	u32 len;
	char text[];
};

/* Returns a memo of the text that @buf has from @start on, or NULL when out of memory. */
const struct memo *memo__new(struct arena *arena, const struct buf *buf, size_t start, u32 style);

struct frame {
	const struct function *function;
	u64 mapped; /* the offset in the mapped file, or the address if there is no file */
	u64 offset; /* from the start of the symbol */
	const char *srcline;
	const struct memo *as_caller, *as_own;

	bool expanded;
	u32 nr_inlined; /* entries in @inlined, innermost first; 0 if nothing is inlined here */
	struct frame *inlined;
};

#define RECENT_FRAMES_BITS 12

struct recent_frame {
	u64 ip;
	u64 context;
	struct frame *frame[2]; /* by the @own of frames__find() */
};

struct frames {
	struct machine *machine;
	struct hash_map frames;
	struct hash_map functions;
	struct hash_map nameless;  /* the frames without a name that frames__keep() has returned */
	struct hash_map originals; /* the first copy of each inlined function, by name */
	struct hash_map strings;   /* interned names and source lines */
	struct arena arena;	   /* what belongs to frames, such as memos */
	/*
	 * Set this before the first lookup, and call frames__trim(). The symbols of @machine then
	 * point into this struct, so only the frames that last as long as @machine may set it.
	 */
	bool short_lived;
	size_t nr_short_lived;
	struct recent_frame recent[1 << RECENT_FRAMES_BITS];
};

/* The slow path of frames__find(). It fills @recent. */
struct frame *frames__resolve(struct frames *frames, const struct maps *maps, u8 cpumode, bool own,
			      struct recent_frame *recent);

/*
 * Returns the frame at @ip, or NULL when out of memory. Set @own for a sample's own ip, and clear
 * it for a callchain entry. That matters only where there is no symbol: as in perf, a sample's own
 * ip is then shown as a file offset, and a callchain entry as an address.
 */
static inline struct frame *frames__find(struct frames *frames, const struct maps *maps, u8 cpumode,
					 u64 ip, bool own)
{
	u64 version =
		(cpumode == PERF_RECORD_MISC_USER ? maps : &frames->machine->kernel.maps)->version;
	u64 context = version << 8 | cpumode;
	struct recent_frame *recent = &frames->recent[(ip + (context << 24)) * HASH_GOLDEN_RATIO >>
						      (64 - RECENT_FRAMES_BITS)];

	if (unlikely(recent->ip != ip || recent->context != context))
		*recent = (struct recent_frame){ .ip = ip, .context = context };
	return likely(recent->frame[own]) ? recent->frame[own] :
					    frames__resolve(frames, maps, cpumode, own, recent);
}

/* With their memos, this many short-lived frames fit in the cache of one core. */
#define MAX_SHORT_LIVED 4096

static inline bool frames__need_trim(const struct frames *frames)
{
	return frames->nr_short_lived >= MAX_SHORT_LIVED;
}

/* Call this between samples. It may free all short-lived frames, and their nameless functions. */
void frames__trim(struct frames *frames);
/*
 * Returns a frame that is never short-lived, and stands for all frames of @frame's function. All
 * nameless functions of one dso count as one here, whose start is 0. Only the frame's function is
 * set. Returns NULL when out of memory.
 */
struct frame *frames__keep(struct frames *frames, const struct frame *frame);

/* Returns the frame that marks the end of a truncated stack, or NULL when out of memory. */
struct frame *frames__cut(struct frames *frames);
/* Like source__frames(), for the address of @frame. Returns 0 if there is no DWARF. */
int frame__source(const struct frame *frame, struct source_frame found[SOURCE_MAX_FRAMES]);
/* Fills @frame->inlined with the functions that are inlined at @frame. Returns 0 or -ENOMEM. */
int frames__expand(struct frames *frames, struct frame *frame);
/* Returns "FILE:LINE" for @frame, or perf's fallback if that is unknown. NULL is out of memory. */
const char *frames__srcline(struct frames *frames, struct frame *frame);
void frames__exit(struct frames *frames);

#endif
