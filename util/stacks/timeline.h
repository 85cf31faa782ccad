/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The mappings and probed calls of the target's tasks, at any time in the last few drain rounds.
 *
 * Ring buffers are drained one by one, so samples do not arrive in time order, and a process may
 * have execed or exited before its sample is seen. Sorting the samples would mean copying their
 * stacks. Instead, the few records that change a task are sorted, and each task keeps its recent
 * past.
 */
#ifndef UTIL_STACKS_TIMELINE_H
#define UTIL_STACKS_TIMELINE_H

#include "util/analyze/maps.h"
#include "util/stacks/code-files.h"
#include "util/stacks/probed-calls.h"

/* A process's code during one period. An exec, or a mapping that replaces another, starts one. */
struct code_epoch {
	u64 since;
	struct maps *maps;
	u64 trampoline; /* the address of the uretprobe trampoline, or 0 */
};

struct past_task {
	s32 id;
	/* The round in which the task was found to have exited, or 0. */
	u64 gone_in_round;
	VEC(struct code_epoch) epochs; /* of the process with this ID, oldest first */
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
	size_t nr_applied; /* how many of @changes have been applied */
	bool unsorted;
	u64 nr_arrived, last_version;
	u64 round, next_sweep;
	u64 newest[3]; /* the latest change's time: now, and at the end of the last two rounds */
	bool failed;   /* memory ran out */
};

/* Adds any tracker @record, whose timestamp is @time. */
void timeline__add_record(struct timeline *timeline, const struct perf_event_header *record,
			  u64 time);
void timeline__add_call(struct timeline *timeline, s32 pid, s32 tid, struct probed_call call);
void timeline__end_round(struct timeline *timeline);
void timeline__exit(struct timeline *timeline);

/*
 * Returns the code of process @pid at @time, or NULL if it is unknown. Every record up to @time
 * must have been added. The result is valid until the next call on @timeline.
 */
const struct code_epoch *timeline__code(struct timeline *timeline, s32 pid, u64 time);
/*
 * Returns the probed calls of thread @tid, or NULL, as of the time last passed to timeline__code().
 * That function's result stays valid. This one's is valid until the next call on @timeline.
 */
const struct probed_calls *timeline__calls(const struct timeline *timeline, s32 tid);

#endif
