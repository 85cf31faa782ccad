// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/feed.h"

#include <unistd.h>

/*
 * The smallest input that is read ahead. A pipe has a size of 0 and is never read ahead, because
 * the thread could block in read() and keep the process from exiting.
 */
#define READ_AHEAD_FROM (2 * MiB)
/* A larger batch is the only one that is read ahead, to bound the memory. */
#define LARGE_BATCH (16 * MiB)

bool feed__reads_ahead(const struct feed *feed)
{
	return feed->order.reader->input.size >= READ_AHEAD_FROM;
}

/* One batch is enough, unless preparing makes the thread about as slow as the caller. */
static size_t depth(const struct feed *feed)
{
	return feed->prepare ? FEED_DEPTH : 1;
}

/* Returns whether more batches follow. */
static bool fill(struct feed *feed, struct feed_slot *slot)
{
	slot->failed = order__fill(&feed->order, &slot->batch, &feed->err);
	if (!slot->failed && feed->prepare)
		feed->prepare(feed->prepare_arg, &slot->batch);
	return !slot->failed && slot->batch.records.nr;
}

static void *read_ahead(void *arg)
{
	struct feed *feed = arg;
	size_t nr_free = 0, wanted = 1;
	bool more = true;

	for (size_t i = 1; more; i++, nr_free--) {
		struct feed_slot *slot = &feed->slots[i % depth(feed)];

		for (; nr_free < wanted && !feed->stopping; nr_free++)
			TEMP_FAILURE_RETRY(sem_wait(&feed->free));
		more = !feed->stopping && fill(feed, slot);
		wanted = slot->batch.size > LARGE_BATCH ? depth(feed) : 1;
		sem_post(&feed->filled);
	}
	return NULL;
}

/* If no thread can be created, the caller reads every batch itself. */
static void start_thread(struct feed *feed)
{
	sem_init(&feed->free, false, depth(feed));
	sem_init(&feed->filled, false, 0);
	feed->has_thread = !pthread_create(&feed->thread, NULL, read_ahead, feed);
}

int feed__refill(struct feed *feed, struct error *err)
{
	struct feed_slot *slot =
		&feed->slots[feed->has_thread ? feed->nr_batches % depth(feed) : 0];
	const struct batch used = feed->batch;

	if (feed->ended)
		return 0;
	if (feed->has_thread)
		TEMP_FAILURE_RETRY(sem_wait(&feed->filled));
	else
		fill(feed, slot);
	if (slot->failed) {
		feed->ended = true;
		*err = feed->err;
		return error__code(err);
	}
	feed->batch = slot->batch;
	slot->batch = used;
	feed->next = 0;
	feed->ended = !feed->batch.records.nr;
	if (feed->has_thread)
		sem_post(&feed->free);
	if (!feed->nr_batches++ && !feed->ended && feed__reads_ahead(feed))
		start_thread(feed);
	return !feed->ended;
}

void feed__exit(struct feed *feed)
{
	if (feed->has_thread) {
		feed->stopping = true;
		sem_post(&feed->free);
		pthread_join(feed->thread, NULL);
	}
	batch__exit(&feed->batch);
	for (size_t i = 0; i < FEED_DEPTH; i++)
		batch__exit(&feed->slots[i].batch);
	order__exit(&feed->order);
}
