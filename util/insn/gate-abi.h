/* SPDX-License-Identifier: GPL-2.0-only */
/* The definitions that the loader shares with the BPF functions in gate.bpf.c. */
#ifndef UTIL_INSN_GATE_ABI_H
#define UTIL_INSN_GATE_ABI_H

#include "util/insn/span-abi.h"

/* The kernel's PERF_MAX_TRACE_SIZE. */
#define GATE_RECORD_MAX 8192
/* The kernel's MAX_BPF_FUNC_ARGS, plus one for the return value. */
#define GATE_WORDS_MAX 13
/* How many of an object's maps get their own entry in struct map_counts. */
#define GATE_MAPS_MAX 16
/* The most :string fields that an event can have if its gate is to copy them. */
#define GATE_STRINGS_MAX 8
/*
 * The kernel's MAX_STRING_SIZE, and how much a gate copies of a longer string. Both include the
 * NUL.
 */
#define GATE_STRING_SIZE  4096
#define GATE_STRING_START 1025
/* How many tasks can be copying strings on one CPU at once, each preempting the one before. */
#define GATE_STRING_SLOTS 4

/*
 * Placeholders for settings. If a 64-bit constant has one of these values in its upper half, the
 * linker replaces it with a word of struct gate_settings. The lower half is that word's index.
 */
#define LINK_NUMBER 0x70627001
#define LINK_MAP    0x70627002 /* the word is a map fd, or 0 in unreachable code */

/* Pseudo helper numbers. The linker turns a call to one into a call to the linked function. */
enum linked_function {
	LINK_PROGRAM = 0x70627010, /* the user's program */
	LINK_IN_SCOPE,
	LINK_SEND,
	LINK_FETCH,
};

/* What a gate does with a hit that the program keeps. */
enum gate_action {
	GATE_RETURNS, /* returns 1, so that the kernel takes the sample */
	GATE_COUNTS,  /* counts the hit if it belongs to the target */
	GATE_SENDS,   /* does the same, and sends a sample */
	GATE_PAIRS,   /* starts or ends a span, if the hit belongs to the target */
};

/* The settings that all gates and helper wrappers of one program share. */
struct program_settings {
	/* The scope: which tasks belong to the target. */
	__u64 scoped;	     /* 0 if every task belongs to the target */
	__u64 original_only; /* new threads and children do not belong to it */
	__u64 scope_config, scope_tasks;

	/* For the helper wrappers. */
	__u64 map_counts; /* an array with one struct map_counts */
	__u64 nr_maps;
	__u64 maps[GATE_MAPS_MAX];
	__u64 stamp_magic;
};

/*
 * The linker inserts these as constants, so the verifier removes the code that a run does not use.
 */
struct gate_settings {
	struct program_settings program;

	__u64 action;
	__u64 target_only; /* run the program only for the target's tasks */
	__u64 result;	   /* the gate's return value, unless GATE_RETURNS keeps the hit */
	__u64 preemptible; /* another task may run the gate on this CPU before it returns */
	__u64 period;	   /* send every Nth kept hit; 0 sends all */
	__u64 counts;	   /* a per-CPU array with one struct gate_counts */
	__u64 samples;	   /* the perf event array that the gate sends to */
	__u64 nr_sites;	   /* number of sites of a multi-probe that is counted by site; or 0 */
	__u64 site_counts; /* an array of hit counts, indexed by the site's BPF cookie */
	__u64 with_comm;   /* the sample starts with the task's comm */

	/* For copying a tracepoint's record. An offset is 0 if there is no such field. */
	__u64 record_size; /* not counting dynamic arrays */
	__u64 last_loc;	   /* offset of the last __data_loc or __rel_loc field */
	__u64 last_loc_base;
	__u64 task_field; /* offset of the tid of a second task that the hit belongs to */
	__u64 scratch;	  /* a per-CPU array with one struct gate_record */

	/* For building a USDT marker's record, if @marker_fields is not 0. */
	__u64 marker_fields;	 /* four bits per field, lowest first: its size in bytes */
	__u64 marker_bit_fields; /* one bit per field: set if only its low 8 bits count */
	__u64 marker_sites;	 /* the map that usdt-sites.h describes */
	__u64 marker_entries;	 /* the max_entries that this map needs */

	__u64 checks_args; /* count the kept hits that have an unreadable argument */

	/* For copying a probe's strings, if @nr_strings is not 0. See event/cut-strings.h. */
	__u64 nr_strings;
	__u64 strings_room;    /* strings of this total size may be cut by the kernel */
	__u64 strings_limit;   /* above this total size, the kernel drops a kprobe's sample */
	__u64 strings_event;   /* the event's ID in tracefs */
	__u64 strings_scratch; /* an array of GATE_STRING_SLOTS strings_slots per CPU */
	__u64 strings_unsent;  /* an array with one counter: the copies that were not sent */
	__u64 in_kernel;       /* a kernel probe: all tasks hit it, and it may read kernel memory */

	struct span_settings span;

	/* For any other sample. */
	__u64 words;   /* how many 64-bit words to copy from the context */
	__u64 func_ip; /* send the function's address instead */
};

/* Counts the outcome of each hit on which a gate ran. */
struct gate_counts {
	__u64 dropped; /* the program returned 0 */
	__u64 foreign; /* outside the target: kept by the program, or not shown to it */
	__u64 kept;
	__u64 oversize;	  /* kept hits whose strings exceed strings_limit */
	__u64 unreadable; /* kept hits with an argument that the kernel cannot read */
	__u64 zero;	  /* always 0, but the verifier cannot know that */
};

#define GATE_COMM_SIZE 16

/* Replaces a tracepoint's common fields, which BPF programs cannot read. */
struct gate_header {
	/*
	 * The record's size, including this header. The kernel pads a sample with arbitrary bytes.
	 */
	__u32 size;
	__s32 pid; /* as in common_pid */
};

struct gate_record {
	char comm[GATE_COMM_SIZE];
	struct gate_header header;
	__u8 fields[GATE_RECORD_MAX];
};

enum string_state {
	STRING_WHOLE,
	STRING_LONG,	/* only the start of the string was copied */
	STRING_PARTIAL, /* some or all of it is on a page that is not in memory */
};

/* The record that a gate sends with the strings of one hit. */
struct strings_copy {
	__u32 event;
	__u32 unsent;		       /* the gate's count of unsent copies so far */
	__u16 sizes[GATE_STRINGS_MAX]; /* including the NUL; 0 if unreadable */
	__u8 states[GATE_STRINGS_MAX];
	char text[]; /* the strings, one after another */
};

struct strings_slot {
	__u32 users;
	__u32 used;    /* bytes used in copy.text */
	__u32 needed;  /* the most bytes that the strings can take in the kernel's record */
	__u32 claimed; /* the bytes that the kernel asks for; unreadable strings take none */
	struct strings_copy copy;
};

#define STRINGS_TEXT_MAX  (GATE_STRINGS_MAX * GATE_STRING_SIZE)
#define STRINGS_SLOT_SIZE (sizeof(struct strings_slot) + STRINGS_TEXT_MAX + 1)

/* Indexed like program_settings.maps. The last entry stands for all other maps. */
struct map_counts {
	__u64 foreign[GATE_MAPS_MAX + 1]; /* set if a task outside the target tried to send */
	__u64 refused[GATE_MAPS_MAX + 1]; /* records that a full BPF ring buffer refused */
};

/* The wrappers append this to a BPF ring buffer record, if there is room for it. */
struct ringbuf_stamp {
	__u64 time; /* CLOCK_MONOTONIC, in ns */
	__s32 pid, tid;
	__u32 cpu;
	__u32 magic;
};

#endif
