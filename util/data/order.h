/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sorts records by time. A recorder drains each CPU's ring buffer in turn, then writes a
 * PERF_RECORD_FINISHED_ROUND. By the end of a round, it has written every record that is no newer
 * than the newest record of the previous round. Only a few rounds therefore need to be in memory.
 */
#ifndef UTIL_DATA_ORDER_H
#define UTIL_DATA_ORDER_H

#include "util/data/reader.h"

struct timed_record {
	u64 time;
	struct record record;
	const struct data_event *event; /* NULL if the record has no event, or an unknown ID */
};

typedef VEC(struct timed_record) timed_records;

/* A run of sorted records. A zeroed struct is empty. */
struct batch {
	timed_records records;
	struct order_chunk *chunks; /* memory in which no later batch has records */
	size_t size;		    /* of @chunks */
	struct buf notes;	    /* for the feed's prepare() callback to fill */
	size_t notes_taken;
};

/* To initialize, set @reader and leave the rest zero. */
struct order {
	struct reader *reader;
	timed_records queue;
	timed_records sorted; /* scratch space for the merge sort */

	u64 earliest;	  /* the lowest timestamp in @queue */
	u64 latest;	  /* the highest timestamp read so far */
	u64 round_latest; /* @latest at the end of the previous round */
	u64 released;	  /* the timestamp of the record last moved to a batch */
	u64 nr_late;	  /* records that were read after newer ones had been released */
	bool overflowed;  /* the queue exceeded its memory limit, and records were released early */

	struct order_chunk *chunks; /* the newest first */
	struct order_chunk *spare;
	struct order_chunk *lent; /* the chunk that the stream reads into */
	bool lent_in_use;	  /* a queued or released record points into @lent */
	size_t nr_chunks;
};

/*
 * Replaces the contents of @batch with the next records. An empty batch means the end of the
 * recording. This reuses memory, so the caller must be done with the old records of @batch, and
 * with those of every batch that was filled before them.
 */
int order__fill(struct order *order, struct batch *batch, struct error *err);
void order__exit(struct order *order);
void batch__exit(struct batch *batch);

#endif
