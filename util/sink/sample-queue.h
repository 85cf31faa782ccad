/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Two in-memory containers for drained records: a queue that sorts them by time, and a window that
 * keeps the newest.
 */
#ifndef UTIL_SINK_SAMPLE_QUEUE_H
#define UTIL_SINK_SAMPLE_QUEUE_H

#include "util/base/buf.h"
#include "util/base/vec.h"
#include "util/event/synthesize.h"

/* Sorts records by rounds, as util/data/order.h describes. A zeroed struct is empty. */
struct sample_queue {
	struct buf records, spare;
	VEC(struct queued_sample) index;
	u64 latest;	  /* the highest timestamp drained so far */
	u64 round_latest; /* @latest at the end of the previous round */
};

/* Queues a copy of @record, whose timestamp is @time. Returns 0 or -ENOMEM. */
int sample_queue__add(struct sample_queue *queue, const struct perf_event_header *record, u64 time);
/*
 * Ends a round. Passes to @deliver, in time order, the records that no later round can precede, or
 * every record if @all is set.
 */
void sample_queue__release(struct sample_queue *queue, bool all, record_fn deliver, void *arg);
void sample_queue__exit(struct sample_queue *queue);

/* A circular buffer of whole records, oldest first. Its pages are touched only as it fills. */
struct sample_window {
	char *data;
	size_t size;
	size_t head, tail; /* offsets of the next record to be added, and of the oldest */
	size_t wrap;	   /* if @head has wrapped: where the records after @tail end; else 0 */
};

/* Allocates a window of @size bytes. Returns 0 or -ENOMEM. */
int sample_window__init(struct sample_window *window, size_t size);
/* Adds a copy of @record. Returns false if older records must go first, or if it can never fit. */
bool sample_window__add(struct sample_window *window, const struct perf_event_header *record);
/* Returns the oldest record, or NULL if @window is empty. */
const struct perf_event_header *sample_window__oldest(const struct sample_window *window);
void sample_window__drop_oldest(struct sample_window *window);
size_t sample_window__used(const struct sample_window *window);
void sample_window__exit(struct sample_window *window);

#endif
