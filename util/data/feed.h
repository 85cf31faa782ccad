/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Delivers a recording's records in time order. For a large file, a second thread reads the next
 * batches while the caller works on the current one.
 */
#ifndef UTIL_DATA_FEED_H
#define UTIL_DATA_FEED_H

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "util/data/order.h"

#define FEED_PREFETCH_DISTANCE 12
#define FEED_PREFETCH_LINES    4

/* The most batches that are read ahead. */
#define FEED_DEPTH 4

struct feed_slot {
	struct batch batch;
	bool failed;
};

/*
 * To initialize, set order.reader and leave the rest zero. The reading thread may update the
 * reader's counters, so do not read them before the feed has ended.
 */
struct feed {
	struct batch batch;
	size_t next; /* index of the next record in @batch */
	bool ended;
	bool has_thread;
	size_t nr_batches;
	pthread_t thread;

	/* The reading thread uses the members below, which are in separate cache lines. */
	struct error err;
	sem_t free, filled; /* these count @slots */
	atomic_bool stopping;
	/* Optional callback that gets each batch before the caller does. */
	void (*prepare)(void *arg, struct batch *batch);
	void *prepare_arg;
	struct feed_slot slots[FEED_DEPTH];
	struct order order;
};

/* Whether the batches after the first are read on a second thread. */
bool feed__reads_ahead(const struct feed *feed);
/* Replaces the current batch. Returns 1, or 0 at the end of the recording, or a negative errno. */
int feed__refill(struct feed *feed, struct error *err);
void feed__exit(struct feed *feed);

static inline bool feed__is_drained(const struct feed *feed)
{
	return feed->next == feed->batch.records.nr;
}

/*
 * Sets @record to the next record, which is valid until the next call. Returns 1, or 0 at the end
 * of the recording, or a negative errno.
 */
static inline int feed__next(struct feed *feed, const struct timed_record **record,
			     struct error *err)
{
	int ret = feed__is_drained(feed) ? feed__refill(feed, err) : 1;

	if (ret <= 0)
		return ret;
	*record = &feed->batch.records.items[feed->next++];
	/* Prefetch, because the records are in the reading thread's CPU cache or in none. */
	if (feed->next + FEED_PREFETCH_DISTANCE < feed->batch.records.nr) {
		const char *later = (const char *)(*record)[FEED_PREFETCH_DISTANCE].record.data;

		for (int line = 0; line < FEED_PREFETCH_LINES; line++)
			__builtin_prefetch(later + line * CACHE_LINE);
	}
	return 1;
}

#endif
