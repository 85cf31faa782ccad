/* SPDX-License-Identifier: GPL-2.0-only */
/* The fields of a PERF_RECORD_SAMPLE, as perf_event_open(2) lays them out. */
#ifndef UTIL_DATA_SAMPLE_H
#define UTIL_DATA_SAMPLE_H

#include "util/base/buf.h"
#include "util/data/events.h"

/*
 * A parsed sample. Its pointers point into the record. A field that the event does not record is 0,
 * except that @pid, @tid and @cpu are -1, and @period is the attr's.
 */
struct sample {
	const struct data_event *event;
	u8 cpumode;
	bool deferred; /* @callchain ends in CONTEXT_USER_DEFERRED and a cookie, not user frames */
	s32 pid;
	s32 tid;
	s32 cpu;
	u64 ip;
	u64 time;
	u64 addr;
	u64 period;

	/* PERF_SAMPLE_READ: @nr_counts values and their IDs, at a stride of @count_words. */
	const u64 *counts;
	const u64 *count_ids;
	u32 nr_counts;
	u32 count_words;

	const u64 *callchain;
	u32 nr_callchain;
	u32 raw_size;
	const u8 *raw;

	const u8 *branches; /* array of struct perf_branch_entry, newest first */
	u64 nr_branches;

	const char *user_state; /* where the user registers and stack start, or would start */
	u64 regs_abi;
	const void *regs; /* a u64 for each bit of attr.sample_regs_user */
	const u8 *stack;
	u64 stack_size;
	const struct unwound_stack *unwound; /* set by a reader that has unwound @stack already */
};

/* Parses @record into @sample. Returns false if it is too short for the sample_type of @event. */
bool sample__parse(struct sample *sample, const struct data_event *event,
		   const union perf_event *record);
/* Like sample__parse(), for a caller that has only @attr. Sets @sample->event to NULL. */
bool sample__parse_by_attr(struct sample *sample, const struct perf_event_attr *attr,
			   const struct perf_event_header *record);
/*
 * Completes a rewritten sample. @copy holds @record up to the end of its raw data, which may have
 * grown. Appends the remaining fields, and shortens the user stack copy if the record would exceed
 * 64 KiB. Returns the new record, inside @copy, or NULL if it is still too long or memory ran out.
 */
const struct perf_event_header *sample__finish_copy(const struct sample *sample,
						    const struct perf_event_header *record,
						    struct buf *copy);
/* Repoints @sample from @record to its @copy. Drops the PERF_SAMPLE_READ values. */
void sample__move(struct sample *sample, const union perf_event *record, const void *copy);

#endif
