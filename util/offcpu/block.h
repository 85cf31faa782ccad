/* SPDX-License-Identifier: GPL-2.0-only */
/* What off-cpu.bpf.c and user space share. */
#ifndef UTIL_OFFCPU_BLOCK_H
#define UTIL_OFFCPU_BLOCK_H

#ifdef __bpf__
#include <perf-bpf.h>
#else
#include "util/base/types.h"
#endif

/* How much of the kernel's struct pt_regs holds the registers of user space. */
#ifdef __aarch64__
#define BLOCK_REGS 34
#define BLOCK_SP   31
#else
#define BLOCK_REGS 21
#define BLOCK_SP   19
#endif

/* No page is smaller. */
#define BLOCK_PAGE_SIZE 4096
/* A sample's size has 16 bits, so no copy of a stack is longer. */
#define BLOCK_STACK_MAX 65536

enum thread_phase {
	THREAD_RUNNING,
	THREAD_BLOCKED,
	THREAD_RUNNABLE, /* and waiting for a CPU */
};

/* A thread's latest block. The same bytes go to the ring buffer if it was long enough. */
struct block {
	u64 phase_start;
	u8 phase;
	u8 found;   /* it began before the run, so the stack of user space is not in @stacks */
	u8 refuted; /* it was found, and had ended by the time that it was entered in the map */
	u8 has_regs;
	u32 cpu; /* that the thread left */
	u32 pid, tid;
	u64 end, duration;
	u32 kernel_size, user_size;
	u64 regs[BLOCK_REGS];
	/* The kernel's callchain. Then that of user space, or a copy of its stack. */
	u64 stacks[];
};

struct off_cpu_settings {
	u64 least;		    /* duration of a block that is sent */
	u64 kernel_room, user_room; /* in block.stacks; both 0 if only counts are wanted */
	u64 copies_stack;
	u64 wakeup_size; /* how full the ring buffer is when its reader is woken */
	u64 original_only;
	u64 skips_kernel_threads;
};

/* The times between which the run measures, each 0 until it has come. */
struct off_cpu_window {
	u64 start, end;
};

struct off_cpu_losses {
	u64 unsent;	/* blocks for which the ring buffer had no room */
	u64 unfollowed; /* blocks of threads for which the map had no room */
};

/* The key and the value of the totals. stat shows these names. */
enum off_cpu_state {
	blocked,
	blocked_briefly,
	waiting_for_cpu,
};

struct off_cpu_total {
	u64 ns, times;
};

#endif
