/* SPDX-License-Identifier: GPL-2.0-only */
/* What the loader and the programs of gate.bpf.c have to agree on. */
#ifndef UTIL_INSN_GATE_ABI_H
#define UTIL_INSN_GATE_ABI_H

#include "util/insn/span-abi.h"

/* The kernel's PERF_MAX_TRACE_SIZE. */
#define GATE_RECORD_MAX 8192
/* The kernel's MAX_BPF_FUNC_ARGS, and the result. */
#define GATE_WORDS_MAX 13
/* The maps of an object that have counts of their own. */
#define GATE_MAPS_MAX 16
/* The :string fields that an event may have, for its gate to copy them. */
#define GATE_STRINGS_MAX 8
/* The kernel's MAX_STRING_SIZE, and what a gate copies of a longer string. Both count the NUL. */
#define GATE_STRING_SIZE  4096
#define GATE_STRING_START 1025
/* How many tasks can be copying strings on one CPU, each having interrupted the one before. */
#define GATE_STRING_SLOTS 4

/*
 * The linker replaces a 64-bit constant that has one of these in its upper half, by the member of
 * struct gate_settings at the index in its lower half.
 */
#define LINK_NUMBER 0x70627001
#define LINK_MAP    0x70627002 /* the member is an fd; 0 in code that is never reached */

/* The linker turns a call of the helper with such a number into a call of that function. */
enum linked_function {
	LINK_PROGRAM = 0x70627010, /* the user's */
	LINK_IN_SCOPE,
	LINK_SEND,
	LINK_FETCH,
};

/* What a gate does with a hit that the program keeps. */
enum gate_action {
	GATE_RETURNS, /* returns 1, so that the kernel takes a sample */
	GATE_COUNTS,  /* counts it if it is the target's */
	GATE_SENDS,   /* and sends a sample */
	GATE_PAIRS,   /* starts or ends a span, if it is the target's */
};

/* What the gates and the wrappers of one program have in common. */
struct program_settings {
	/* The scope. */
	__u64 scoped;	     /* 0 if every task is the target's */
	__u64 original_only; /* new threads and children are not */
	__u64 scope_config, scope_tasks;

	/* The helpers that are wrapped. */
	__u64 map_counts; /* an array with one struct map_counts */
	__u64 nr_maps;
	__u64 maps[GATE_MAPS_MAX];
	__u64 stamp_magic;
};

/* The verifier knows each of these, and so leaves out the code that a run has no use for. */
struct gate_settings {
	struct program_settings program;

	__u64 action;
	__u64 target_only; /* the program runs only for the target */
	__u64 result;	   /* for the kernel, unless GATE_RETURNS keeps the hit */
	__u64 preemptible; /* another task may run the gate on this CPU meanwhile */
	__u64 period;	   /* every Nth kept hit is sent; 0 for all */
	__u64 counts;	   /* a per-CPU array with one struct gate_counts */
	__u64 samples;	   /* a perf event array */
	__u64 nr_sites;	   /* of a multi-probe, if its hits are to be counted for each; or 0 */
	__u64 site_counts; /* an array of those counts, by the cookie */
	__u64 with_comm;   /* the sample starts with the task's name */

	/* A tracepoint's record. Offsets are 0 where there is no such field. */
	__u64 record_size; /* without dynamic arrays */
	__u64 last_loc;	   /* the offset of its last __data_loc or __rel_loc field */
	__u64 last_loc_base;
	__u64 task_field; /* the offset of the tid of a task whose hit it is too */
	__u64 scratch;	  /* a per-CPU array with one struct gate_record */

	/* A USDT marker's record, if @marker_fields is not 0. */
	__u64 marker_fields;	 /* the size of each, in four bits, from the lowest up */
	__u64 marker_bit_fields; /* a bit for each that holds just 8 bits */
	__u64 marker_sites;	 /* the map of usdt-sites.h */
	__u64 marker_entries;	 /* that it needs */

	/* A probe's strings, if @nr_strings is not 0: see event/cut-strings.h. */
	__u64 nr_strings;
	__u64 strings_room;    /* the kernel has less than this for them all */
	__u64 strings_limit;   /* with more than this, it takes no sample of a kprobe */
	__u64 strings_event;   /* the ID in tracefs */
	__u64 strings_scratch; /* an array with GATE_STRING_SLOTS of struct strings_slot per CPU */
	__u64 strings_unsent;  /* an array with one count, of the copies that found no room */
	__u64 in_kernel;       /* the probe is hit by all tasks, and may read kernel memory */

	struct span_settings span;

	/* Any other sample. */
	__u64 words;   /* how many to copy from the context */
	__u64 func_ip; /* or else the address of the function */
};

/* What became of the hits on which a gate ran. */
struct gate_counts {
	__u64 dropped; /* by the program */
	__u64 foreign; /* kept by the program, or not shown to it, but not the target's */
	__u64 kept;
	__u64 oversize; /* of those, the hits with strings above strings_limit */
	__u64 zero;	/* which the verifier cannot know */
};

#define GATE_COMM_SIZE 16

/* In place of a tracepoint's common fields, which programs cannot read. */
struct gate_header {
	__u32 size; /* of the record, with this. The kernel pads a sample with arbitrary bytes. */
	__s32 pid;  /* as in common_pid */
};

struct gate_record {
	char comm[GATE_COMM_SIZE];
	struct gate_header header;
	__u8 fields[GATE_RECORD_MAX];
};

enum string_state {
	STRING_WHOLE,
	STRING_LONG,	/* only its start is here */
	STRING_PARTIAL, /* the rest, or all of it, is on a page that is not in memory */
};

/* The strings of one hit. */
struct strings_copy {
	__u32 event;
	__u32 unsent;		       /* the gate's count until now */
	__u16 sizes[GATE_STRINGS_MAX]; /* with the NUL; 0 if nothing could be read */
	__u8 states[GATE_STRINGS_MAX];
	char text[]; /* one after the other */
};

struct strings_slot {
	__u32 users;
	__u32 used;    /* of the text */
	__u32 needed;  /* of the kernel's room */
	__u32 claimed; /* the same, without the strings that cannot be read */
	struct strings_copy copy;
};

#define STRINGS_TEXT_MAX  (GATE_STRINGS_MAX * GATE_STRING_SIZE)
#define STRINGS_SLOT_SIZE (sizeof(struct strings_slot) + STRINGS_TEXT_MAX + 1)

/* By the index in gate_settings.maps. The last is for all other maps. */
struct map_counts {
	__u64 foreign[GATE_MAPS_MAX + 1]; /* not 0 if a task outside the target has sent to it */
	__u64 refused[GATE_MAPS_MAX + 1]; /* records that a ring buffer had no room for */
};

/* Ends a record of a ring buffer, where there was room for it. */
struct ringbuf_stamp {
	__u64 time; /* by CLOCK_MONOTONIC */
	__s32 pid, tid;
	__u32 cpu;
	__u32 magic;
};

#endif
