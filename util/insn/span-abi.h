/* SPDX-License-Identifier: GPL-2.0-only */
/* The definitions that the loader shares with the BPF functions in span.bpf.c. */
#ifndef UTIL_INSN_SPAN_ABI_H
#define UTIL_INSN_SPAN_ABI_H

#include <linux/types.h>

#define SPAN_STRINGS_MAX 8
/* The longest chain of tail calls between probed functions that can be timed. */
#define SPAN_CHAIN_MAX 4
#define SPAN_SLOTS     64
/* In a probe's record, the ARGs follow the common fields and the probe's address. */
#define SPAN_ARGS_OFFSET 16
/* At entry, the result field holds the result's width in bits, plus this flag if it is signed. */
#define SPAN_RESULT_SIGNED 0x80

enum span_role {
	SPAN_NONE,
	SPAN_START,
	SPAN_END,
};

/* Part of struct gate_settings. It is nearly identical in the gates at the two ends of a span. */
struct span_settings {
	__u64 role;
	__u64 open;    /* an LRU hash from struct span_key to struct open_span */
	__u64 blank;   /* an array with one zeroed struct open_span */
	__u64 counts;  /* a per-CPU array with one struct span_counts */
	__u64 samples; /* a perf event array, or 0 if slow spans are only counted */
	__u64 event;   /* the tracefs ID of the start's event */
	__u64 min_duration;

	/* How the end of a span finds its start. */
	__u64 by_frame;	  /* match the same call, not just the same thread */
	__u64 sp_skew;	  /* bytes popped from the stack since the function's entry */
	__u64 chained;	  /* probed functions may tail-call each other in one frame */
	__u64 goroutines; /* match by goroutine instead of by thread */

	/*
	 * The record, in the format of the start's event. An offset is 0 if there is no such field.
	 */
	__u64 record_size; /* not counting the strings */
	__u64 duration_offset;
	__u64 result_offset, result_size;
	__u64 nr_strings;
	__u64 string_offsets[SPAN_STRINGS_MAX];
};

struct span_key {
	__u64 task;  /* the address of the task_struct or the goroutine */
	__u64 frame; /* the call's stack position, or 0 */
	__u32 id;    /* the tid, or the pid for a goroutine */
	__u32 link;  /* the position in a chain of tail calls */
};

struct open_span {
	__u64 start; /* CLOCK_MONOTONIC, in ns */
	__u64 ip;
	__u32 event;
	__u32 size;	  /* bytes used in @record */
	__u64 cut;	  /* non-zero if a string is incomplete */
	__u64 unreadable; /* non-zero if another argument could not be read */
	__u64 string_addresses[SPAN_STRINGS_MAX];
	char comm[16];
	char record[]; /* starts with a struct gate_header */
};

struct span_counts {
	__u64 started;
	__u64 fast, slow;
	__u64 unstarted;	     /* ends whose start was not seen */
	__u64 cut;		     /* slow spans with an incomplete string */
	__u64 unreadable;	     /* slow spans with another argument that could not be read */
	__u64 durations[SPAN_SLOTS]; /* log2 histogram of slow spans, if they are only counted */
};

#endif
