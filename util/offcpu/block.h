/* SPDX-License-Identifier: GPL-2.0-only */
/* The types shared by off-cpu.bpf.c and user space. A "block" is one wait of one blocked thread. */
#ifndef UTIL_OFFCPU_BLOCK_H
#define UTIL_OFFCPU_BLOCK_H

#ifdef __bpf__
#include <perf-bpf.h>
#else
#include "util/base/types.h"
#endif

/* The number of words of user registers in the kernel's struct pt_regs, and the index of SP. */
#ifdef __aarch64__
#define BLOCK_REGS 34
#define BLOCK_SP   31
#else
#define BLOCK_REGS 21
#define BLOCK_SP   19
#endif

/* The smallest page size of any supported kernel. */
#define BLOCK_PAGE_SIZE 4096
/* A record's size has 16 bits, so no stack copy can be longer than this. */
#define BLOCK_STACK_MAX 65536

enum thread_phase {
	THREAD_RUNNING,
	THREAD_BLOCKED,
	THREAD_RUNNABLE, /* waiting for a CPU */
};

/* A thread's latest block. If it lasted long enough, this struct is sent to the ring buffer. */
struct block {
	u64 phase_start;
	u64 cpu_time; /* the thread's total when it last left the CPU */
	u8 phase;
	u8 found;   /* the block began before the run, so the user stack is not in @stacks */
	u8 refuted; /* a found block that had ended by the time it was added to the map */
	u8 has_regs;
	u32 cpu; /* the CPU that the thread left */
	u32 pid, tid;
	u64 end, duration;
	u32 kernel_size, user_size;
	u64 regs[BLOCK_REGS];
	/* The kernel callchain, followed by the user callchain or a copy of the user stack. */
	u64 stacks[];
};

struct off_cpu_settings {
	u64 least;		    /* the shortest block to send, in ns */
	u64 kernel_room, user_room; /* bytes in block.stacks; both 0 if only counts are wanted */
	u64 copies_stack;
	u64 wakeup_size; /* wake the reader when the ring buffer holds this many bytes */
	u64 original_only;
	u64 skips_kernel_threads;
};

/* The start and end of the measured time. Each is 0 until that moment has come. */
struct off_cpu_window {
	u64 start, end;
};

struct off_cpu_losses {
	u64 unsent;	/* blocks for which the ring buffer had no room */
	u64 unfollowed; /* blocks of threads for which the threads map had no room */
};

/* The key and the value of the offcpu_totals map. stat prints these names. */
enum off_cpu_state {
	blocked,
	blocked_briefly,
	waiting_for_cpu,
};

struct off_cpu_total {
	u64 ns, times;
};

#endif
