/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A ledger accounts for what happened to an event's hits. The summary at the end of a run and the
 * output of stat are printed from ledgers alone.
 */
#ifndef UTIL_EVENT_LEDGER_H
#define UTIL_EVENT_LEDGER_H

#include "util/base/types.h"
#include "util/insn/span-abi.h"

/* Why a sample that was meant for the sink did not reach it. */
enum loss {
	LOSS_RING_FULL,	   /* the perf ring buffer was full */
	LOSS_RINGBUF_FULL, /* the BPF ring buffer was full */
	LOSS_SINK_FULL,	   /* the output file could not grow */
	LOSS_TOO_LONG,	   /* it exceeded a record's 16-bit size */
	NR_LOSSES
};

struct ledger {
	u64 kept; /* samples that the sink accepted */
	u64 lost[NR_LOSSES];
	u64 lost_in_files; /* lost samples that finished files have already reported */
	u64 overwritten;   /* kept samples that the flight recorder overwrote before any dump */
	bool loss_unknown; /* more samples may have been lost than were counted */
	u64 missed;	   /* hits for which the kernel ran no handler or program, machine-wide */
	u64 cut_strings;   /* kept samples with an incomplete string: see cut-strings.h */
	u64 long_strings;  /* spans with a truncated counted string; not in @cut_strings */
	u64 oversize;	   /* kprobe hits that got no sample because their strings were too long */
	u64 unreadable;	   /* hits with an ARG, other than a :string, that could not be read */
	u64 unmatched;	   /* samples that a late filter dropped */
	u64 duplicates;	   /* duplicate samples that were dropped */
	u64 unprinted;	   /* kept samples that the printer of "trace" had no room for */
	u64 throttled;	   /* number of times that the kernel throttled the event */

	/*
	 * The kernel's hit count, from before any program or filter ran. Not all events have one.
	 */
	bool hits_known;
	/* @hits covers all tasks, even for a uprobe: its program runs for all. */
	bool hits_machine_wide;
	u64 hits;

	/* The program's verdicts on the hits for which it ran. They are known if it has a gate. */
	bool verdicts_known;
	bool keeps_all;	      /* the program is built in: a section name was given as the event */
	bool only_feeds_maps; /* the program always returns 0, and only feeds maps and outputs */
	u64 dropped, passed;
	u64 foreign; /* hits in tasks outside the target; for an output, only 0 or 1 */

	bool timed; /* each sample is a span */
	struct span_counts spans;

	/* The growth of @hits and @passed while all events were enabled: see run/audit.h. */
	u64 hits_within, passed_within;

	/* The perf events' count, after the program and the filter, and how long they counted. */
	u64 count;
	u64 time_enabled, time_running;
};

static inline u64 ledger__lost(const struct ledger *ledger)
{
	u64 lost = 0;

	for (int cause = 0; cause < NR_LOSSES; cause++)
		lost += ledger->lost[cause];
	return lost;
}

#endif
