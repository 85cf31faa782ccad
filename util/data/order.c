// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/order.h"

#include <string.h>

#define CHUNK_SIZE WINDOW_SIZE
/* For a file without rounds. Past this, the older half of what is held is let go. */
#define MAX_CHUNKS (GiB / CHUNK_SIZE)

/* A batch from a file is worth a change of threads. One from a pipe ends with each round. */
#define BATCH_CHUNKS 6

/* Holds records, until the latest of them has been returned. */
struct order_chunk {
	struct order_chunk *next;
	u64 latest;
	size_t used;
	u64 data[CHUNK_SIZE / sizeof(u64)];
};

static bool add_chunk(struct order *order)
{
	struct order_chunk *chunk = order->spare ?: malloc(sizeof(*chunk));

	if (!chunk)
		return false;
	if (order->spare)
		order->spare = chunk->next;
	chunk->next = order->chunks;
	chunk->latest = 0;
	chunk->used = 0;
	order->chunks = chunk;
	order->nr_chunks++;
	return true;
}

static char *lend_chunk(void *arg)
{
	struct order *order = arg;

	if (!order->lent || order->lent_in_use) {
		if (!add_chunk(order))
			return NULL;
		order->lent = order->chunks;
		order->lent->used = CHUNK_SIZE;
		order->lent_in_use = false;
	}
	return (char *)order->lent->data;
}

/* Adds @record to @list. It is copied unless it was read into a chunk, as all but packed ones are.
 */
static int add_record(struct order *order, timed_records *list, struct timed_record record)
{
	size_t size = record.record.data->header.size;
	struct order_chunk *chunk = order->lent;

	if (vec__reserve(list, 1))
		return -ENOMEM;
	if (chunk && (uintptr_t)record.record.data - (uintptr_t)chunk->data < CHUNK_SIZE) {
		order->lent_in_use = true;
	} else {
		if ((!order->chunks || order->chunks->used + size > CHUNK_SIZE) &&
		    !add_chunk(order))
			return -ENOMEM;
		chunk = order->chunks;
		record.record.data =
			memcpy((char *)chunk->data + chunk->used, record.record.data, size);
		chunk->used += round_up(size, sizeof(u64));
	}
	chunk->latest = max(chunk->latest, record.time);
	list->items[list->nr++] = record;
	return 0;
}

static void move_chunk(struct order_chunk **from, struct order_chunk **to)
{
	struct order_chunk *chunk = *from;

	*from = chunk->next;
	chunk->next = *to;
	*to = chunk;
}

/* Gives @batch the chunks that the queue has no records in. */
static void pass_chunks(struct order *order, struct batch *batch)
{
	for (struct order_chunk **link = &order->chunks; *link;) {
		if (*link == order->lent ||
		    (order->queue.nr && (*link)->latest >= order->earliest)) {
			link = &(*link)->next;
		} else {
			move_chunk(link, &batch->chunks);
			order->nr_chunks--;
		}
	}
}

static size_t end_of_run(const struct timed_record *items, size_t at, size_t nr)
{
	if (at < nr)
		at++;
	while (at < nr && items[at - 1].time <= items[at].time)
		at++;
	return at;
}

/* Merges each two neighbouring runs of @from into @to, and returns how many runs that makes. */
static size_t merge_runs(const struct timed_record *from, struct timed_record *to, size_t nr)
{
	size_t runs = 0;

	for (size_t a = 0; a < nr; runs++) {
		size_t mid = end_of_run(from, a, nr), b = mid, end = end_of_run(from, mid, nr);

		while (a < mid && b < end)
			*to++ = from[b].time < from[a].time ? from[b++] : from[a++];
		to = mempcpy(to, from + a, (mid - a) * sizeof(*to));
		to = mempcpy(to, from + b, (end - b) * sizeof(*to));
		a = end;
	}
	return runs;
}

/* Each ring's records are in order already, so a few passes of a stable merge do it. */
static int sort_queue(struct order *order)
{
	size_t nr = order->queue.nr, runs = end_of_run(order->queue.items, 0, nr) == nr ? 1 : 2;

	while (runs > 1) {
		timed_records merged = order->sorted;

		merged.nr = 0;
		if (vec__reserve(&merged, nr))
			return -ENOMEM;
		runs = merge_runs(order->queue.items, merged.items, nr);
		merged.nr = nr;
		order->sorted = order->queue;
		order->queue = merged;
	}
	return 0;
}

/* Moves the records up to @time to @batch, and at least @at_least of them. */
static int release(struct order *order, struct batch *batch, u64 time, size_t at_least)
{
	timed_records *queue = &order->queue;
	size_t nr = at_least;

	if (sort_queue(order))
		return -ENOMEM;
	while (nr < queue->nr && queue->items[nr].time <= time)
		nr++;
	if (nr) {
		if (vec__reserve(&batch->records, nr))
			return -ENOMEM;
		order->released = queue->items[nr - 1].time;
		memcpy(batch->records.items + batch->records.nr, queue->items,
		       nr * sizeof(*queue->items));
		batch->records.nr += nr;
		queue->nr -= nr;
		memmove(queue->items, queue->items + nr, queue->nr * sizeof(*queue->items));
	}
	order->earliest = queue->nr ? queue->items->time : UINT64_MAX;
	return 0;
}

static int take_record(struct order *order, struct batch *batch, struct record record)
{
	const struct data_events *events = &order->reader->events;
	struct timed_record timed = { .record = record };

	if (record.data->header.type == PERF_RECORD_FINISHED_ROUND) {
		u64 time = order->round_latest;

		order->round_latest = order->latest;
		return release(order, batch, time, 0);
	}
	if (record.data->header.type < PERF_RECORD_USER_TYPE_START)
		timed.event = data_events__of_record(events, record.data);
	/* Where only samples have times, they would be sorted away from their mappings. */
	if (timed.event && events->list.items[0]->attr.sample_id_all)
		timed.time = data_event__record_time(timed.event, record.data);
	if (!timed.time || timed.time == UINT64_MAX) {
		timed.time = 0;
		return add_record(order, &batch->records, timed);
	}
	order->earliest = order->queue.nr ? min(order->earliest, timed.time) : timed.time;
	order->latest = max(order->latest, timed.time);
	order->misordered |= order->overflowed && timed.time < order->released;
	if (add_record(order, &order->queue, timed))
		return -ENOMEM;
	if (order->nr_chunks <= MAX_CHUNKS)
		return 0;
	order->overflowed = true;
	return release(order, batch, 0, (order->queue.nr + 1) / 2);
}

int order__fill(struct order *order, struct batch *batch, struct error *err)
{
	size_t enough =
		min_t(size_t, (order->nr_chunks + (order->reader->file_size ? BATCH_CHUNKS : 0)),
		      MAX_CHUNKS);
	int more = 1;

	order->reader->stream.borrow = lend_chunk;
	order->reader->stream.lender = order;
	batch->records.nr = 0;
	while (batch->chunks)
		move_chunk(&batch->chunks, &order->spare);
	while (more && (!batch->records.nr || order->nr_chunks < enough)) {
		struct record record;

		more = reader__next(order->reader, &record, err);
		if (more < 0)
			return more;
		if (more ? take_record(order, batch, record) : release(order, batch, UINT64_MAX, 0))
			return error__nomem(err);
	}
	pass_chunks(order, batch);
	return 0;
}

static void free_chunks(struct order_chunk *chunk)
{
	while (chunk) {
		struct order_chunk *next = chunk->next;

		free(chunk);
		chunk = next;
	}
}

void order__exit(struct order *order)
{
	free_chunks(order->chunks);
	free_chunks(order->spare);
	vec__exit(&order->queue);
	vec__exit(&order->sorted);
}

void batch__exit(struct batch *batch)
{
	free_chunks(batch->chunks);
	vec__exit(&batch->records);
}
