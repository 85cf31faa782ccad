/* SPDX-License-Identifier: GPL-2.0-only */
/* The fields of a PERF_RECORD_SAMPLE, as perf_event_open(2) lays them out. */
#ifndef UTIL_DATA_SAMPLE_H
#define UTIL_DATA_SAMPLE_H

#include "util/base/buf.h"
#include "util/data/events.h"

/* The pointers lead into the record. What an event does not record is 0, or -1 for an ID. */
struct sample {
	const struct data_event *event;
	u8 cpumode;
	bool deferred; /* @callchain ends in a mark and a cookie, in the place of its user part */
	s32 pid;
	s32 tid;
	s32 cpu;
	u64 ip;
	u64 time;
	u64 addr;
	u64 period;

	/* PERF_SAMPLE_READ: @nr_counts of them, @count_words apart. */
	const u64 *counts;
	const u64 *count_ids;
	u32 nr_counts;
	u32 count_words;

	const u64 *callchain;
	u32 nr_callchain;
	u32 raw_size;
	const u8 *raw;

	const u8 *branches; /* each a struct perf_branch_entry, from the latest */
	u64 nr_branches;

	const char *user_state; /* where the registers and the stack are, or would be */
	u64 regs_abi;
	const void *regs; /* a u64 for each bit of attr.sample_regs_user */
	const u8 *stack;
	u64 stack_size;
};

/* False if @record is too short for what @event says that it holds. */
bool sample__parse(struct sample *sample, const struct data_event *event,
		   const union perf_event *record);
/* The same where there is only an attr. It leaves @sample without its event. */
bool sample__parse_by_attr(struct sample *sample, const struct perf_event_attr *attr,
			   const struct perf_event_header *record);
/*
 * @copy has @record up to the end of its raw data, which may have grown. Adds the rest, of which
 * the copy of the stack gives way if need be. Returns the new record, or NULL if it is too long.
 */
const struct perf_event_header *sample__finish_copy(const struct sample *sample,
						    const struct perf_event_header *record,
						    struct buf *copy);
/* Makes @sample point into @copy of its @record, and leaves it no counters. */
void sample__move(struct sample *sample, const union perf_event *record, const void *copy);

#endif
