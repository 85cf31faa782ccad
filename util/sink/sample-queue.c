// SPDX-License-Identifier: GPL-2.0-only
#include "util/sink/sample-queue.h"

struct queued_sample {
	u64 time;
	size_t offset;
};

int sample_queue__add(struct sample_queue *queue, const struct perf_event_header *record, u64 time)
{
	if (!buf__reserve(&queue->records, record->size) ||
	    vec__append(&queue->index, ((struct queued_sample){ time, queue->records.len })))
		return -ENOMEM;
	buf__add(&queue->records, record, record->size);
	queue->latest = max(queue->latest, time);
	return 0;
}

static int compare_samples(const void *left, const void *right)
{
	const struct queued_sample *a = left, *b = right;

	return COMPARE(a->time, b->time) ?: COMPARE(a->offset, b->offset);
}

void sample_queue__release(struct sample_queue *queue, bool all, record_fn deliver, void *arg)
{
	struct buf old = queue->records;
	size_t kept = 0;

	queue->records = queue->spare;
	/* Without the memory to keep any records, deliver them all a round early. */
	all |= !buf__reserve(&queue->records, old.len);
	vec__sort(&queue->index, compare_samples);
	vec__for_each(sample, &queue->index) {
		const struct perf_event_header *record = (const void *)(old.data + sample->offset);

		if (all || sample->time <= queue->round_latest) {
			deliver(arg, record);
			continue;
		}
		queue->index.items[kept++] =
			(struct queued_sample){ sample->time, queue->records.len };
		buf__add(&queue->records, record, record->size);
	}
	queue->index.nr = kept;
	queue->round_latest = queue->latest;
	buf__truncate(&old, 0);
	queue->spare = old;
}

void sample_queue__exit(struct sample_queue *queue)
{
	buf__exit(&queue->records);
	buf__exit(&queue->spare);
	vec__exit(&queue->index);
}

int sample_window__init(struct sample_window *window, size_t size)
{
	*window = (struct sample_window){ .data = malloc(size), .size = size };
	return window->data ? 0 : -ENOMEM;
}

bool sample_window__add(struct sample_window *window, const struct perf_event_header *record)
{
	if (!window->wrap && window->head + record->size > window->size &&
	    record->size <= window->tail) {
		window->wrap = window->head;
		window->head = 0;
	}
	if (window->head + record->size > (window->wrap ? window->tail : window->size))
		return false;
	memcpy(window->data + window->head, record, record->size);
	window->head += record->size;
	return true;
}

const struct perf_event_header *sample_window__oldest(const struct sample_window *window)
{
	return sample_window__used(window) ? (const void *)(window->data + window->tail) : NULL;
}

void sample_window__drop_oldest(struct sample_window *window)
{
	window->tail += ((const struct perf_event_header *)(window->data + window->tail))->size;
	if (window->tail == window->wrap)
		window->tail = window->wrap = 0;
	if (!sample_window__used(window))
		window->head = window->tail = 0;
}

size_t sample_window__used(const struct sample_window *window)
{
	return window->wrap + window->head - window->tail;
}

void sample_window__exit(struct sample_window *window)
{
	free(window->data);
	*window = (struct sample_window){};
}
