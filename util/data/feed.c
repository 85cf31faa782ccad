// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/feed.h"

/*
 * The smallest input that is read ahead. A pipe has a size of 0 and is never read ahead, because
 * the thread could block in read() and keep the process from exiting.
 */
#define READ_AHEAD_FROM (2 * MiB)

static int fill_coming(void *arg, struct error *err)
{
	struct feed *feed = arg;

	if (order__fill(&feed->order, &feed->coming, err))
		return error__code(err);
	if (feed->prepare)
		feed->prepare(feed->prepare_arg, &feed->coming);
	return 0;
}

bool feed__reads_ahead(const struct feed *feed)
{
	return feed->order.reader->input.size >= READ_AHEAD_FROM;
}

int feed__refill(struct feed *feed, struct error *err)
{
	struct batch used = feed->batch;

	if (feed->ended)
		return 0;
	if (feed->reads_ahead ? job_thread__wait(&feed->thread, err) : fill_coming(feed, err))
		return error__code(err);
	feed->batch = feed->coming;
	feed->coming = used;
	feed->next = 0;
	feed->ended = !feed->batch.records.nr;
	feed->reads_ahead = !feed->ended && feed__reads_ahead(feed);
	if (feed->reads_ahead)
		job_thread__start(&feed->thread, fill_coming, feed);
	return !feed->ended;
}

void feed__exit(struct feed *feed)
{
	job_thread__exit(&feed->thread);
	batch__exit(&feed->batch);
	batch__exit(&feed->coming);
	order__exit(&feed->order);
}
