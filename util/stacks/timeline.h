/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The target's tasks, as they were at any moment of the last few rounds of the drain.
 *
 * Rings are drained one by one, so samples do not come in order of time, and a process may have
 * made an exec or ended before its sample is seen. Sorting them would mean copying their stacks.
 * The few records that change a task are sorted instead, and a task keeps its recent past.
 */
#ifndef UTIL_STACKS_TIMELINE_H
#define UTIL_STACKS_TIMELINE_H

#include "util/analyze/maps.h"
#include "util/stacks/code-files.h"
#include "util/stacks/probed-calls.h"

/* A process's code, from an exec or from a map that replaced another until the next. */
struct code_epoch {
	u64 since;
	struct maps *maps;
	u64 trampoline; /* of return probes, or 0 */
};

struct past_task {
	s32 id;
	u64 gone_in_round;	       /* when it was found to be gone, or 0 */
	VEC(struct code_epoch) epochs; /* of the process with this ID, from the oldest */
	struct probed_calls calls;     /* of the thread with this ID */
};

struct task_change {
	u64 time, arrival;
	enum {
		CHANGE_FORK,
		CHANGE_EXEC,
		CHANGE_MAP,
		CHANGE_CALL
	} kind;
	s32 pid, tid;
	union {
		struct {
			s32 pid, tid;
		} parent;
		struct map map;
		struct probed_call call;
	};
};

/* Initialize @files, and leave the rest zero. */
struct timeline {
	struct code_files files;
	VEC(struct past_task *) tasks;
	void *by_id; /* a tsearch() tree */
	VEC(struct task_change) changes;
	size_t nr_applied; /* of those */
	bool unsorted;
	u64 nr_arrived, last_version;
	u64 round, next_sweep;
	u64 newest[3]; /* the time of the latest change, now and at the end of the last rounds */
	bool failed;   /* memory ran out */
};

/* Takes any of the tracker's records. */
void timeline__add_record(struct timeline *timeline, const struct perf_event_header *record,
			  u64 time);
void timeline__add_call(struct timeline *timeline, s32 pid, s32 tid, struct probed_call call);
void timeline__end_round(struct timeline *timeline);
void timeline__exit(struct timeline *timeline);

/*
 * Every record up to @time must have been added. Each returns NULL if it knows of none, and what
 * it returns lasts until the timeline is next called.
 */
const struct code_epoch *timeline__code(struct timeline *timeline, s32 pid, u64 time);
/* For the time that the above was last asked for. It leaves that one's result as it is. */
const struct probed_calls *timeline__calls(const struct timeline *timeline, s32 tid);

#endif
