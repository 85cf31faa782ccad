/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Puts records in time order. A recorder drains each CPU's ring in turn, then writes a
 * FINISHED_ROUND. Whatever is no later than the latest record of one round has been written by the
 * end of the next, so that no more than two rounds need to be held.
 */
#ifndef UTIL_DATA_ORDER_H
#define UTIL_DATA_ORDER_H

#include "util/data/reader.h"

struct timed_record {
	u64 time;
	struct record record;
	const struct data_event *event; /* NULL if it has none, or an unknown one */
};

struct order {
	struct reader *reader;
	VEC(struct timed_record) queue;
	size_t next;  /* the first in @queue that has not been returned */
	size_t ready; /* those before it are in their final order */
	struct timed_record untimed;

	u64 latest;	  /* of all that has been read */
	u64 round_latest; /* the same, when the last round ended */
	u64 released;	  /* the time up to which records have been let go */
	bool overflowed;  /* the queue has grown past its limit */
	bool misordered;  /* and as a result, a record has come late */

	struct order_chunk *chunks; /* the newest first */
	struct order_chunk *spare;
	size_t nr_chunks;
};

/* Gives 1 and the next record, which lasts until the next call; or 0 at the end. */
int order__next(struct order *order, const struct timed_record **next, struct error *err);
void order__exit(struct order *order);

#endif
