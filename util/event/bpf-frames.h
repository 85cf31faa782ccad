/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds the BPF frames at the start of a kernel callchain.
 *
 * A kprobe or a tracepoint passes its program the registers of the probed place. A raw tracepoint
 * or a BPF trampoline does not, so the callchain of a sample that is sent from there starts inside
 * the program:
 *
 *	gate and program, bpf_trace_runN, __bpf_trace_EVENT, __traceiter_EVENT, the place, ...
 *	gate and program, the trampoline, the place, ...
 *
 * This module identifies the frames before the place, so that they can be removed. From Linux 6.19
 * a function may jump to its trampoline instead of calling it. The place is then missing from the
 * callchain, and its address is taken from kallsyms.
 */
#ifndef UTIL_EVENT_BPF_FRAMES_H
#define UTIL_EVENT_BPF_FRAMES_H

#include "util/base/hash-map.h"
#include "util/base/vec.h"

struct address_range {
	u64 start, end;
};

/* A zeroed struct knows no programs, and so removes no frames. */
struct bpf_frames {
	VEC(struct address_range) programs;
	VEC(struct address_range)
	callers; /* kernel functions between a place and its program */
	struct address_range kernel_text;
	struct hash_map functions; /* name -> address of each function that has a trampoline */
};

/*
 * Register a loaded program, or a function that has a trampoline. Both return 0 or -ENOMEM. If the
 * kernel hides its addresses, no frames will be found.
 */
int bpf_frames__add_program(struct bpf_frames *frames, int prog_fd);
int bpf_frames__add_function(struct bpf_frames *frames, const char *name);
/* Reads kallsyms. Call this after all programs and functions are added. Returns 0 or -ENOMEM. */
int bpf_frames__finish(struct bpf_frames *frames);
/* Returns how many of the @nr kernel frames in @ips come before the probed place. */
size_t bpf_frames__count(const struct bpf_frames *frames, const u64 *ips, size_t nr);
/*
 * @ip is the first frame after the BPF frames. If it is not at the entry of the function @name,
 * returns that function's address, which the callchain lacks. Otherwise returns 0.
 */
u64 bpf_frames__missing_place(const struct bpf_frames *frames, const char *name, u64 ip);
void bpf_frames__exit(struct bpf_frames *frames);

#endif
