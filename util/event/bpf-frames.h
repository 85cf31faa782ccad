/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A kprobe or a tracepoint hands its program the registers of the probed place. A raw tracepoint or
 * a trampoline does not, so a sample that is sent from there starts inside the program:
 *
 *	gate and program, bpf_trace_runN, __bpf_trace_EVENT, __traceiter_EVENT, the place, ...
 *	gate and program, the trampoline, the place, ...
 *
 * This tells the frames that come before the place. Where a function jumps to its trampoline and
 * does not call it, as from Linux 6.19, the place is missing too, and is taken from kallsyms.
 */
#ifndef UTIL_EVENT_BPF_FRAMES_H
#define UTIL_EVENT_BPF_FRAMES_H

#include "util/base/hash-map.h"
#include "util/base/vec.h"

struct address_range {
	u64 start, end;
};

/* All zeroes knows of no program, and so takes nothing off. */
struct bpf_frames {
	VEC(struct address_range) programs;
	VEC(struct address_range)
	callers; /* the kernel's functions between a place and its program */
	struct address_range kernel_text;
	struct hash_map functions; /* the address of each that has a trampoline, by its name */
};

/* Where the kernel hides its addresses, these find nothing. They return 0 or -ENOMEM. */
int bpf_frames__add_program(struct bpf_frames *frames, int prog_fd);
int bpf_frames__add_function(struct bpf_frames *frames, const char *name);
/* After the last of both. */
int bpf_frames__finish(struct bpf_frames *frames);
/* How many of the @nr kernel frames at @ips come before the place. */
size_t bpf_frames__count(const struct bpf_frames *frames, const u64 *ips, size_t nr);
/* The address of the function @name if @ip, the first frame after those, is not its entry; or 0. */
u64 bpf_frames__missing_place(const struct bpf_frames *frames, const char *name, u64 ip);
void bpf_frames__exit(struct bpf_frames *frames);

#endif
