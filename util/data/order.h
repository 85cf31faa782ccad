/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Puts records in time order. A recorder drains each CPU's ring in turn, then writes a
 * FINISHED_ROUND. Whatever is no later than the latest record of one round has been written by the
 * end of the next, so that only a few rounds need to be held.
 */
#ifndef UTIL_DATA_ORDER_H
#define UTIL_DATA_ORDER_H

#include "util/data/reader.h"

struct timed_record {
	u64 time;
	struct record record;
	const struct data_event *event; /* NULL if it has none, or an unknown one */
};

typedef VEC(struct timed_record) timed_records;

/* All zeroes is an empty one. */
struct batch {
	timed_records records;
	struct order_chunk *chunks; /* that no later batch has records in */
};

/* Set @reader, and leave the rest zero. */
struct order {
	struct reader *reader;
	timed_records queue;
	timed_records sorted; /* room to sort in */

	u64 earliest;	  /* in @queue */
	u64 latest;	  /* of all that has been read */
	u64 round_latest; /* the same, when the last round ended */
	u64 released;	  /* the time up to which records have been let go */
	u64 nr_late;	  /* records that came when later ones had been let go */
	bool overflowed;  /* the queue has grown past its limit */

	struct order_chunk *chunks; /* the newest first */
	struct order_chunk *spare;
	struct order_chunk *lent; /* to the stream, which reads into it */
	bool lent_in_use;	  /* a record in it has been kept */
	size_t nr_chunks;
};

/*
 * Replaces what @batch holds with the next records, of which there are none at the end. The records
 * of all batches that were filled before it must no longer be needed either.
 */
int order__fill(struct order *order, struct batch *batch, struct error *err);
void order__exit(struct order *order);
void batch__exit(struct batch *batch);

#endif
