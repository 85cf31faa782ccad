/* SPDX-License-Identifier: GPL-2.0-only */
/* What became of an event's hits. The closing lines and stat only print this. */
#ifndef UTIL_EVENT_LEDGER_H
#define UTIL_EVENT_LEDGER_H

#include "util/base/types.h"
#include "util/insn/span-abi.h"

/* Why a sample that was meant for the sink did not reach it. */
enum loss {
	LOSS_RING_FULL,	   /* the kernel found no room for it */
	LOSS_RINGBUF_FULL, /* a program found no room in a BPF ring buffer */
	LOSS_SINK_FULL,	   /* the file could grow no more */
	LOSS_TOO_LONG,	   /* for the 16 bits that a record's size has */
	NR_LOSSES
};

struct ledger {
	u64 kept; /* samples that the sink took */
	u64 lost[NR_LOSSES];
	u64 lost_in_files; /* those that finished files have told of */
	u64 overwritten;   /* kept samples that newer ones pushed out of memory before any dump */
	bool loss_unknown; /* more may have been lost */
	u64 missed;	   /* hits on which the kernel ran nothing, on the whole machine */
	u64 cut_strings;   /* kept samples that lack text: see cut-strings.h */
	u64 long_strings;  /* spans with a counted string that is cut, apart from those */
	u64 oversize;	   /* hits of a kprobe whose strings left them without a sample */
	u64 unmatched;	   /* samples that a late filter left out */
	u64 duplicates;	   /* samples that came twice, and were left out */
	u64 unprinted;	   /* kept samples for which trace's printer had no room */
	u64 throttled;	   /* times that the kernel stopped sampling for a while */

	/* What the kernel counted before any program or filter ran, where it counts that. */
	bool hits_known;
	bool hits_machine_wide; /* even a uprobe's, since its program runs for every task */
	u64 hits;

	/* What the program did with the hits on which it ran, if it has a gate. */
	bool verdicts_known;
	bool keeps_all;	      /* it is our own, for a section name that is given as an event */
	bool only_feeds_maps; /* it returns 0 whatever happens, and is there for its maps and
				 outputs */
	u64 dropped, passed;
	u64 foreign; /* hits of tasks outside the target. For an output, only whether there were
			any. */

	bool timed; /* its samples are spans */
	struct span_counts spans;

	/* How far @hits and @passed grew while all events were surely enabled: see run/audit.h. */
	u64 hits_within, passed_within;

	/* What the perf events counted, after the program and the filter, and for how long. */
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
