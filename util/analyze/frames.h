/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Resolves addresses to frames: function, dso and source line. Each address is resolved once.
 * Frames and functions are interned, so they can be compared by pointer.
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
	/* For an inlined function, the first copy seen with this name. Otherwise this one. */
	const struct function *original;
};

/* Text that a printer has formatted once, and caches for reuse. */
struct memo {
	const char *text;
	u32 len;
	u32 style;
};

struct frame {
	const struct function *function;
	u64 mapped; /* the offset in the mapped file, or the address if there is no file */
	u64 offset; /* from the start of the symbol */
	const char *srcline;
	struct memo as_caller;
	struct memo as_own;

	bool expanded;
	u32 nr_inlined; /* entries in @inlined, innermost first; 0 if nothing is inlined here */
	struct frame *inlined;
};

#define RECENT_FRAMES_BITS 12

struct recent_frame {
	u64 ip;
	u64 context;
	struct frame *frame;
};

struct frames {
	struct machine *machine;
	struct hash_map frames;
	struct hash_map functions;
	struct hash_map originals; /* the first copy of each inlined function, by name */
	struct hash_map strings;   /* interned names and source lines */
	struct arena arena;
	struct recent_frame recent[1 << RECENT_FRAMES_BITS];
};

/* The slow path of frames__find(). */
struct frame *frames__resolve(struct frames *frames, const struct maps *maps, u8 cpumode, u64 ip,
			      bool own);

/*
 * Returns the frame at @ip, or NULL when out of memory. Set @own for a sample's own ip, and clear
 * it for a callchain entry. That matters only where there is no symbol: as in perf, a sample's own
 * ip is then shown as a file offset, and a callchain entry as an address.
 */
static inline struct frame *frames__find(struct frames *frames, const struct maps *maps, u8 cpumode,
					 u64 ip, bool own)
{
	const u64 golden_ratio = 0x9e3779b97f4a7c15;
	u64 version =
		(cpumode == PERF_RECORD_MISC_USER ? maps : &frames->machine->kernel.maps)->version;
	u64 context = version << 8 | cpumode << 1 | own;
	struct recent_frame *recent =
		&frames->recent[(ip + (context << 24)) * golden_ratio >> (64 - RECENT_FRAMES_BITS)];

	if (unlikely(recent->ip != ip || recent->context != context || !recent->frame))
		*recent = (struct recent_frame){ ip, context,
						 frames__resolve(frames, maps, cpumode, ip, own) };
	return recent->frame;
}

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
