/* SPDX-License-Identifier: GPL-2.0-only */
/* What the loader and the functions of span.bpf.c have to agree on. */
#ifndef UTIL_INSN_SPAN_ABI_H
#define UTIL_INSN_SPAN_ABI_H

#include <linux/types.h>

#define SPAN_STRINGS_MAX 8
/* How many functions that reach each other by tail calls can be timed at once. */
#define SPAN_CHAIN_MAX 4
#define SPAN_SLOTS     64
/* In a probe's record, the ARGs follow the common fields and its address. */
#define SPAN_ARGS_OFFSET 16
/* On entry, the field for a result holds how many bits that has, and this if it is signed. */
#define SPAN_RESULT_SIGNED 0x80

enum span_role {
	SPAN_NONE,
	SPAN_START,
	SPAN_END,
};

/* A part of struct gate_settings. The gates at both ends of a span have nearly the same. */
struct span_settings {
	__u64 role;
	__u64 open;    /* an LRU hash from struct span_key to struct open_span */
	__u64 blank;   /* an array with one such value, of zeroes */
	__u64 counts;  /* a per-CPU array with one struct span_counts */
	__u64 samples; /* a perf event array, or 0 if slow spans are only counted */
	__u64 event;   /* the ID in tracefs of the start */
	__u64 min_duration;

	/* How an end finds its start. */
	__u64 by_frame;	  /* it is in the same call, and not just in the same thread */
	__u64 sp_skew;	  /* how much has come off the stack since the entry */
	__u64 chained;	  /* a tail call from one probed function to another keeps the frame */
	__u64 goroutines; /* they stand in for threads */

	/* The record, which has the format of the start's event. Offsets are 0 for no such field.
	 */
	__u64 record_size; /* without the strings */
	__u64 duration_offset;
	__u64 result_offset, result_size;
	__u64 nr_strings;
	__u64 string_offsets[SPAN_STRINGS_MAX];
};

struct span_key {
	__u64 task;  /* the address of the thread or the goroutine */
	__u64 frame; /* or 0 */
	__u32 id;    /* the thread's, or that of the goroutine's process */
	__u32 link;  /* the place in a chain of tail calls */
};

struct open_span {
	__u64 start; /* by CLOCK_MONOTONIC */
	__u64 ip;
	__u32 event;
	__u32 size; /* of the record */
	__u64 cut;  /* a string is not whole */
	__u64 string_addresses[SPAN_STRINGS_MAX];
	char comm[16];
	char record[]; /* starts with a struct gate_header */
};

struct span_counts {
	__u64 started;
	__u64 fast, slow;
	__u64 unstarted;	     /* ends whose start was not seen */
	__u64 cut;		     /* slow ones with a string that is not whole */
	__u64 durations[SPAN_SLOTS]; /* of the slow ones, by their logarithm, if they are only
					counted */
};

#endif
