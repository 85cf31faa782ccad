/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps the FORK, COMM and MMAP records that a run's samples may still need. A file that begins in
 * mid-run starts with these records, and they also determine which binaries a file needs. The
 * history's size depends on the number of live tasks, not on how many there have been.
 *
 * A record waits in a journal until all earlier records must have arrived. It then becomes a "fact"
 * about a task, until a later record replaces it or the task exits. With @keeps_past, a fact that
 * has ended is kept for as long as a sample from its time is kept.
 */
#ifndef UTIL_SINK_TASK_HISTORY_H
#define UTIL_SINK_TASK_HISTORY_H

#include "util/event/synthesize.h"
#include "util/sink/binaries.h"

#define HISTORY_SLOTS 8192

typedef VEC(struct fact) facts_t;

struct task_history {
	struct binaries *binaries;
	size_t id_size;	   /* size of the sample_id that ends each record */
	bool marks_needed; /* a file is open: mark the binary of a sampled fact when it ends */
	bool keeps_past;
	bool failed; /* ran out of memory */

	facts_t journal, past;
	size_t past_size; /* the size of @past, in bytes */
	u64 nr_facts;	  /* a sequence number, which orders facts with equal times */
	u64 newest;	  /* the highest timestamp of any record */

	u64 horizon; /* @newest at the previous step */
	u64 next_step;
	u32 rounds;		     /* rounds since the previous step */
	size_t nr_tasks, nr_unswept; /* @nr_unswept were added since the last sweep */
	bool any_gone;

	/* Hashed by the low bits of a tid. A collision only makes tasks keep their facts longer. */
	struct history_slot {
		struct known_task *tasks;
		u64 last_sample;
	} slots[HISTORY_SLOTS];
};

/* Initializes @history, which must be zeroed first. */
void task_history__init(struct task_history *history, struct binaries *binaries, size_t id_size);
void task_history__exit(struct task_history *history);

/* Adds any @record other than a sample. @binary is the file of an MMAP2 record, or NULL. */
void task_history__add(struct task_history *history, const struct perf_event_header *record,
		       struct binary *binary);

static inline void task_history__note_sample(struct task_history *history, u32 pid, u32 tid,
					     u64 time)
{
	u64 *process = &history->slots[pid % HISTORY_SLOTS].last_sample;
	u64 *thread = &history->slots[tid % HISTORY_SLOTS].last_sample;

	*process = max(*process, time);
	*thread = max(*thread, time);
}

/* Returns an upper bound on the time of the last sample of task @tid or its threads, or 0. */
static inline u64 task_history__last_sample(const struct task_history *history, u32 tid)
{
	return history->slots[tid % HISTORY_SLOTS].last_sample;
}

/*
 * Call this after each round of the drain. A few times a second it takes a step, which applies the
 * journal and ends facts, and then it returns true.
 */
bool task_history__end_round(struct task_history *history);
/* Drops the ended facts that only samples before @time would need. */
void task_history__forget(struct task_history *history, u64 time);

/* Passes every known fact to @deliver as a record with its original time, in order. */
void task_history__replay(struct task_history *history, record_fn deliver, void *arg);
/* Sets binary->needed for all that the processes sampled since @time have mapped or inherited. */
void task_history__mark_needed(struct task_history *history, u64 time);

#endif
