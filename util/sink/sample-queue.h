/* SPDX-License-Identifier: GPL-2.0-only */
/* Two ways to hold drained records in memory: until they are in time order, and the newest ones. */
#ifndef UTIL_SINK_SAMPLE_QUEUE_H
#define UTIL_SINK_SAMPLE_QUEUE_H

#include "util/base/buf.h"
#include "util/base/vec.h"
#include "util/event/synthesize.h"

/* All zeroes is an empty one. It goes by the rule of util/data/order.h. */
struct sample_queue {
	struct buf records, spare;
	VEC(struct queued_sample) index;
	u64 latest;	  /* of all records that have been drained */
	u64 round_latest; /* the same, when the last round ended */
};

/* Copies @record. Gives 0 or -ENOMEM. */
int sample_queue__add(struct sample_queue *queue, const struct perf_event_header *record, u64 time);
/* Ends a round, and delivers what no later round can come before; or with @all, everything. */
void sample_queue__release(struct sample_queue *queue, bool all, record_fn deliver, void *arg);
void sample_queue__exit(struct sample_queue *queue);

/* A ring of whole records, the oldest first. Memory is touched only as it fills. */
struct sample_window {
	char *data;
	size_t size;
	size_t head, tail; /* where the next record goes, and where the oldest is */
	size_t wrap;	   /* where the records after @tail end, if @head has gone round; or 0 */
};

/* Gives 0 or -ENOMEM. */
int sample_window__init(struct sample_window *window, size_t size);
/* Returns false if older records have to go first, or if it can never fit. */
bool sample_window__add(struct sample_window *window, const struct perf_event_header *record);
/* Returns NULL if it is empty. */
const struct perf_event_header *sample_window__oldest(const struct sample_window *window);
void sample_window__drop_oldest(struct sample_window *window);
size_t sample_window__used(const struct sample_window *window);
void sample_window__exit(struct sample_window *window);

#endif
