// SPDX-License-Identifier: GPL-2.0-only
#include "util/tables/live-machine.h"

#include <sys/mman.h>

#include "util/analyze/machine.h"

/*
 * A PERF_RECORD_FORK that is drained after the child's mmap records would reset the child's maps.
 * So records this recent stay in the queue, and those that follow a late record are applied again.
 */
#define LATENESS_MAX NSEC_PER_SEC
/* live_machine__add() applies the queue once it has grown by at least this many records. */
#define QUEUE_STEP 4096

struct queued_record {
	u64 time;
	u64 arrival;
	union perf_event *data;
	bool applied;
};

struct live_machine {
	struct machine machine;
	VEC(struct queued_record) queue;
	size_t nr_applied; /* how many records in @queue have been applied */
	u64 nr_arrived;
};

struct live_machine *live_machine__new(void)
{
	struct live_machine *live = calloc(1, sizeof(*live));

	if (!live || !machine__init_live(&live->machine))
		return live;
	live_machine__delete(live);
	return NULL;
}

static int compare_records(const void *left, const void *right)
{
	const struct queued_record *a = left, *b = right;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return a->arrival < b->arrival ? -1 : 1;
}

struct machine *live_machine__update(struct live_machine *live)
{
	bool applying = false;
	size_t kept = 0;
	u64 newest;

	if (live->queue.nr == live->nr_applied)
		return &live->machine;
	vec__sort(&live->queue, compare_records);
	newest = live->queue.items[live->queue.nr - 1].time;
	vec__for_each(queued, &live->queue) {
		applying |= !queued->applied;
		queued->applied = true;
		if (applying)
			machine__process(&live->machine, NULL,
					 &(struct record){ .data = queued->data });
		if (newest - queued->time < LATENESS_MAX)
			live->queue.items[kept++] = *queued;
		else
			free(queued->data);
	}
	live->queue.nr = live->nr_applied = kept;
	return &live->machine;
}

static bool moves_code(const struct perf_event_header *record)
{
	if (record->type == PERF_RECORD_MMAP2)
		return ((const struct perf_record_mmap2 *)record)->prot & PROT_EXEC;
	return record->type == PERF_RECORD_FORK;
}

void live_machine__add(struct live_machine *live, const struct perf_event_header *record, u64 time)
{
	struct queued_record queued = { .time = time, .arrival = live->nr_arrived++ };

	if (!moves_code(record) || vec__reserve(&live->queue, 1))
		return;
	queued.data = malloc(record->size);
	if (!queued.data)
		return;
	memcpy(queued.data, record, record->size);
	live->queue.items[live->queue.nr++] = queued;
	if (live->queue.nr >= 2 * live->nr_applied + QUEUE_STEP)
		live_machine__update(live);
}

void live_machine__delete(struct live_machine *live)
{
	if (!live)
		return;
	vec__for_each(queued, &live->queue)
		free(queued->data);
	vec__exit(&live->queue);
	machine__exit(&live->machine);
	free(live);
}
