/* SPDX-License-Identifier: GPL-2.0-only */
/* A recording's records in time order. From a large file, a second thread reads a batch ahead. */
#ifndef UTIL_DATA_FEED_H
#define UTIL_DATA_FEED_H

#include "util/base/job-thread.h"
#include "util/data/order.h"

#define FEED_PREFETCH_DISTANCE 12
#define FEED_PREFETCH_LINES    4
#define CACHE_LINE	       64

/*
 * Set order.reader, and leave the rest zero. Until the end, the reader's
 * counts are not ours to read.
 */
struct feed {
	struct batch batch;
	size_t next; /* in @batch */
	bool ended;
	bool reads_ahead;

	/* The other thread's, in cache lines of their own. */
	struct job_thread thread;
	struct batch coming;
	struct order order;
};

/* Gives 1 if there is a new batch, or 0 at the end. */
int feed__refill(struct feed *feed, struct error *err);
void feed__exit(struct feed *feed);

static inline bool feed__is_drained(const struct feed *feed)
{
	return feed->next == feed->batch.records.nr;
}

/* Gives 1 and the next record, which lasts until the next call; or 0 at the end. */
static inline int feed__next(struct feed *feed, const struct timed_record **record,
			     struct error *err)
{
	int ret = feed__is_drained(feed) ? feed__refill(feed, err) : 1;

	if (ret <= 0)
		return ret;
	*record = &feed->batch.records.items[feed->next++];
	/* The records are in the other core's cache, or in none. */
	if (feed->next + FEED_PREFETCH_DISTANCE < feed->batch.records.nr) {
		const char *later = (const char *)(*record)[FEED_PREFETCH_DISTANCE].record.data;

		for (int line = 0; line < FEED_PREFETCH_LINES; line++)
			__builtin_prefetch(later + line * CACHE_LINE);
	}
	return 1;
}

#endif
