/* SPDX-License-Identifier: GPL-2.0-only */
/* Addresses with their names. Each is resolved once, and equal ones are the same pointer. */
#ifndef UTIL_ANALYZE_FRAMES_H
#define UTIL_ANALYZE_FRAMES_H

#include "util/analyze/machine.h"

struct function {
	const char *name; /* demangled; NULL where there is no symbol */
	struct dso *dso;  /* NULL where nothing is mapped */
	u64 start;	  /* of its symbol; without one, the address that stands for its name */
	char level; /* perf's letter: '.' for user space, 'k' for the kernel, 'H' for the rest */
	bool inlined;
	/* Itself, or for an inlined function, the first copy of that name that was met. */
	const struct function *original;
};

/* Text that a printer has made for something, and keeps with it. */
struct memo {
	const char *text;
	u32 len;
	u32 style;
};

struct frame {
	const struct function *function;
	u64 mapped; /* an offset in a file, or else an address */
	u64 offset; /* in the symbol */
	const char *srcline;
	struct memo as_caller;
	struct memo as_own;

	bool expanded;
	u32 nr_inlined; /* from the innermost out; 0 if nothing is inlined here */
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
	struct hash_map originals; /* by name */
	struct hash_map strings;   /* a set */
	struct arena arena;
	struct recent_frame recent[1 << RECENT_FRAMES_BITS];
};

/* The slow part of frames__find(). */
struct frame *frames__resolve(struct frames *frames, const struct maps *maps, u8 cpumode, u64 ip,
			      bool own);

/*
 * As in perf, an address without a symbol goes by its offset in the file where it is a sample's own
 * (@own), and by its address where it is in a callchain. Returns NULL when out of memory.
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

/* The frame that ends a stack which is cut. Returns NULL when out of memory. */
struct frame *frames__cut(struct frames *frames);
/* As source__frames(). Gives 0 where there is no DWARF. */
int frame__source(const struct frame *frame, struct source_frame found[SOURCE_MAX_FRAMES]);
/* Fills in the functions that were inlined at @frame. Gives 0 or -ENOMEM. */
int frames__expand(struct frames *frames, struct frame *frame);
/* Returns FILE:LINE, or what perf shows instead; NULL when out of memory. */
const char *frames__srcline(struct frames *frames, struct frame *frame);
void frames__exit(struct frames *frames);

#endif
