/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The forks, names and maps that a run's samples may still be read with. A file that begins in
 * mid-run starts with them, and they say which binaries a file needs. Its size depends on the tasks
 * that are alive, not on how many there have been.
 *
 * A record waits in a journal until all earlier ones must have come. Then it becomes a fact about
 * a task, until a later record replaces it or the task has gone. A fact that has ended is kept, if
 * that is asked for, for as long as a sample from its time is.
 */
#ifndef UTIL_SINK_TASK_HISTORY_H
#define UTIL_SINK_TASK_HISTORY_H

#include "util/event/synthesize.h"
#include "util/sink/binaries.h"

#define HISTORY_SLOTS 8192

typedef VEC(struct fact) facts_t;

struct task_history {
	struct binaries *binaries;
	size_t id_size;	   /* of the fields that end each record */
	bool marks_needed; /* a file is open, and needs the binaries of sampled facts that end */
	bool keeps_past;
	bool failed; /* ran out of memory */

	facts_t journal, past;
	size_t past_size; /* in bytes */
	u64 nr_facts;	  /* ever made, which gives each its place in the order */
	u64 newest;	  /* the latest time of a record */

	u64 horizon; /* @newest at the last step */
	u64 next_step;
	u32 rounds;		     /* since then */
	size_t nr_tasks, nr_unswept; /* the latter have come since the last look for gone ones */
	bool any_gone;

	/* By the low bits of a tid. Tasks that share a slot only keep their facts longer. */
	struct history_slot {
		struct known_task *tasks;
		u64 last_sample;
	} slots[HISTORY_SLOTS];
};

/* The rest of @history must be zeroes. */
void task_history__init(struct task_history *history, struct binaries *binaries, size_t id_size);
void task_history__exit(struct task_history *history);

/* Takes any record but a sample. @binary is what a map is of, or NULL. */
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

/* The time of the last sample of the task @tid or of its threads, or a later one; or 0. */
static inline u64 task_history__last_sample(const struct task_history *history, u32 tid)
{
	return history->slots[tid % HISTORY_SLOTS].last_sample;
}

/* Call it after each round of the drain. Returns true a few times a second, when facts end. */
bool task_history__end_round(struct task_history *history);
/* Drops the past that only samples before @time would need. */
void task_history__forget(struct task_history *history, u64 time);

/* Gives all that is known as records with their own times, in order. */
void task_history__replay(struct task_history *history, record_fn deliver, void *arg);
/* Sets "needed" on what the processes with samples from @time on have mapped or inherited. */
void task_history__mark_needed(struct task_history *history, u64 time);

#endif
