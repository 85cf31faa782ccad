// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/order.h"

#include <string.h>

#define CHUNK_SIZE (256 * KiB)
/* For a file without rounds. Past this, the older half of what is held is let go. */
#define MAX_CHUNKS (GiB / CHUNK_SIZE)

/* Holds copies of records, until the latest of them has been returned. */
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

static int enqueue(struct order *order, const struct record *record, u64 time,
		   const struct data_event *event)
{
	size_t size = record->data->header.size;
	struct order_chunk *chunk;
	void *copy;

	if ((!order->chunks || order->chunks->used + size > CHUNK_SIZE) && !add_chunk(order))
		return -ENOMEM;
	chunk = order->chunks;
	copy = memcpy((char *)chunk->data + chunk->used, record->data, size);
	chunk->used += round_up(size, sizeof(u64));
	chunk->latest = max(chunk->latest, time);
	order->latest = max(order->latest, time);
	order->misordered |= order->overflowed && time < order->released;
	return vec__append(&order->queue,
			   ((struct timed_record){ time, { copy, record->offset }, event }));
}

static void drop_returned(struct order *order)
{
	struct order_chunk **link = &order->chunks;

	order->queue.nr -= order->ready;
	memmove(order->queue.items, order->queue.items + order->ready,
		order->queue.nr * sizeof(*order->queue.items));
	order->next = order->ready = 0;
	while (*link) {
		struct order_chunk *chunk = *link;

		if (chunk->latest > order->released) {
			link = &chunk->next;
			continue;
		}
		*link = chunk->next;
		chunk->next = order->spare;
		order->spare = chunk;
		order->nr_chunks--;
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
	struct timed_record *from = order->queue.items, *to;
	size_t nr = order->queue.nr, runs;

	if (end_of_run(from, 0, nr) == nr)
		return 0;
	to = reallocarray(NULL, order->queue.cap, sizeof(*to));
	if (!to)
		return -ENOMEM;
	do {
		runs = merge_runs(from, to, nr);
		order->queue.items = to;
		to = from;
		from = order->queue.items;
	} while (runs > 1);
	free(to);
	return 0;
}

/* Makes ready the records up to @time, and at least @at_least of them. */
static int release(struct order *order, u64 time, size_t at_least)
{
	if (sort_queue(order))
		return -ENOMEM;
	if (at_least)
		time = max(time, order->queue.items[at_least - 1].time);
	while (order->ready < order->queue.nr && order->queue.items[order->ready].time <= time)
		order->ready++;
	order->released = time;
	return 0;
}

/* Gives 1 if @record has no time, and so is to be returned at once. */
static int take_record(struct order *order, const struct record *record)
{
	const struct data_events *events = &order->reader->events;
	const struct data_event *event = NULL;
	u64 time = 0;

	if (record->data->header.type == PERF_RECORD_FINISHED_ROUND) {
		time = order->round_latest;
		order->round_latest = order->latest;
		return release(order, time, 0);
	}
	if (record->data->header.type < PERF_RECORD_USER_TYPE_START)
		event = data_events__of_record(events, record->data);
	/* Where only samples have times, they would be sorted away from their mappings. */
	if (event && events->list.items[0]->attr.sample_id_all)
		time = data_event__record_time(event, record->data);
	if (!time || time == UINT64_MAX) {
		order->untimed = (struct timed_record){ 0, *record, event };
		return 1;
	}
	if (enqueue(order, record, time, event))
		return -ENOMEM;
	if (order->nr_chunks <= MAX_CHUNKS)
		return 0;
	order->overflowed = true;
	return release(order, 0, order->queue.nr / 2);
}

int order__next(struct order *order, const struct timed_record **next, struct error *err)
{
	if (order->ready && order->next == order->ready)
		drop_returned(order);
	while (!order->ready) {
		struct record record;
		int ret = reader__next(order->reader, &record, err);

		if (ret < 0 || (!ret && !order->queue.nr))
			return ret;
		ret = ret ? take_record(order, &record) : release(order, UINT64_MAX, 0);
		if (ret < 0)
			return error__nomem(err);
		if (ret) {
			*next = &order->untimed;
			return 1;
		}
	}
	*next = &order->queue.items[order->next++];
	return 1;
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
}
