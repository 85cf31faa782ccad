// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/order.h"

#include <string.h>

#define CHUNK_SIZE WINDOW_SIZE
/*
 * The memory limit, for a file without rounds. Above it, the older half of the queue is released.
 */
#define MAX_CHUNKS (GiB / CHUNK_SIZE)

/* A batch from a file is large enough to be worth a thread switch. From a pipe, it is one round. */
#define BATCH_CHUNKS 6

/* Memory for records. A chunk is reused once its newest record has been consumed. */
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

/*
 * Copies @data into a chunk, and returns the copy or NULL. This is for decompressed records, since
 * the stream reads the others straight into a chunk.
 */
static const union perf_event *copy_record(struct order *order, const union perf_event *data)
{
	size_t size = data->header.size;
	char *copy;

	if ((!order->chunks || order->chunks->used + size > CHUNK_SIZE) && !add_chunk(order))
		return NULL;
	copy = (char *)order->chunks->data + order->chunks->used;
	order->chunks->used += round_up(size, sizeof(u64));
	return memcpy(copy, data, size);
}

static inline int add_record(struct order *order, timed_records *list, const struct record *record,
			     const struct data_event *event, u64 time)
{
	const union perf_event *data = record->data;
	struct order_chunk *chunk = order->lent;

	if (chunk && (uintptr_t)data - (uintptr_t)chunk->data < CHUNK_SIZE) {
		order->lent_in_use = true;
	} else {
		data = copy_record(order, data);
		chunk = order->chunks;
	}
	if (!data)
		return -ENOMEM;
	chunk->latest = max(chunk->latest, time);
	return vec__append(list, ((struct timed_record){ time, { data, record->offset }, event }));
}

static void move_chunk(struct order_chunk **from, struct order_chunk **to)
{
	struct order_chunk *chunk = *from;

	*from = chunk->next;
	chunk->next = *to;
	*to = chunk;
}

/* Moves to @batch the chunks that hold no queued record. */
static void pass_chunks(struct order *order, struct batch *batch)
{
	for (struct order_chunk **link = &order->chunks; *link;) {
		if (*link == order->lent ||
		    (order->queue.nr && (*link)->latest >= order->earliest)) {
			link = &(*link)->next;
		} else {
			move_chunk(link, &batch->chunks);
			order->nr_chunks--;
			batch->size += CHUNK_SIZE;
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

/* Merges each pair of adjacent sorted runs in @from into @to. Returns the number of runs in @to. */
static size_t merge_runs(const struct timed_record *from, struct timed_record *to, size_t nr)
{
	size_t runs = 0;

	for (size_t a = 0; a < nr; runs++) {
		size_t mid = end_of_run(from, a, nr), b = mid, end = end_of_run(from, mid, nr);

		/* Branchless, because which CPU's record comes next is unpredictable. */
		while (a < mid && b < end) {
			bool second = from[b].time < from[a].time;

			*to++ = from[second ? b : a];
			a += !second;
			b += second;
		}
		to = mempcpy(to, from + a, (mid - a) * sizeof(*to));
		to = mempcpy(to, from + b, (end - b) * sizeof(*to));
		a = end;
	}
	return runs;
}

/* Each ring buffer's records are already sorted, so a few passes of a stable merge suffice. */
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

/* Moves the queued records up to @time to @batch, but no fewer than @at_least records. */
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

static int take_record(struct order *order, struct batch *batch, const struct record *record)
{
	const struct data_events *events = &order->reader->events;
	const struct data_event *event = NULL;
	u32 type = record->data->header.type;
	u64 time = 0;

	if (type == PERF_RECORD_FINISHED_ROUND) {
		time = order->round_latest;
		order->round_latest = order->latest;
		return release(order, batch, time, 0);
	}
	if (type < PERF_RECORD_USER_TYPE_START)
		event = data_events__of_record(events, record->data);
	/*
	 * Without sample_id_all, only samples have times. Sorting would part them from their MMAPs.
	 */
	if (event && events->list.items[0]->attr.sample_id_all)
		time = record_word__read(event->time_word, record->data);
	if (!time || time == UINT64_MAX)
		return add_record(order, &batch->records, record, event, 0);

	order->earliest = order->queue.nr ? min(order->earliest, time) : time;
	order->latest = max(order->latest, time);
	order->nr_late += time < order->released;
	if (add_record(order, &order->queue, record, event, time))
		return -ENOMEM;
	if (order->nr_chunks <= MAX_CHUNKS)
		return 0;
	order->overflowed = true;
	return release(order, batch, 0, (order->queue.nr + 1) / 2);
}

int order__fill(struct order *order, struct batch *batch, struct error *err)
{
	size_t enough =
		min_t(size_t, (order->nr_chunks + (order->reader->input.size ? BATCH_CHUNKS : 0)),
		      MAX_CHUNKS);
	int more = 1;

	order->reader->stream.borrow = lend_chunk;
	order->reader->stream.lender = order;
	batch->records.nr = batch->size = 0;
	while (batch->chunks)
		move_chunk(&batch->chunks, &order->spare);
	while (more && (!batch->records.nr || order->nr_chunks < enough)) {
		struct record record;

		more = reader__next(order->reader, &record, err);
		if (more < 0)
			return more;
		if (more ? take_record(order, batch, &record) :
			   release(order, batch, UINT64_MAX, 0))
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
	buf__exit(&batch->notes);
}
