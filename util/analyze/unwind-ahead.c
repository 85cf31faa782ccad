// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/unwind-ahead.h"

#include <stdatomic.h>

/* How many samples to watch before deciding again whether the results are wanted. */
#define REVIEW_INTERVAL 32

struct unwind_ahead {
	/* For the caller's thread. */
	const struct stacks *stacks;
	u64 nr_samples;
	u64 nr_walks; /* the count of @stacks at the last review */
	/* The caller unwinds a good part of the samples, and does not filter them out. */
	atomic_bool wanted;

	/* For the feed's thread. */
	struct mapped_cfi cfi;
	struct machine machine;
	u32 max_depth;
	bool failed;
	u64 ips[MAX_UNWOUND];
};

/* Most mappings in a recording with stack copies are data. They matter only if they hide code. */
static bool is_idle_mapping(const struct machine *machine, const union perf_event *record)
{
	const struct perf_record_mmap *map = &record->mmap;
	const struct thread *thread;
	const struct map *next;

	if ((map->header.type != PERF_RECORD_MMAP && map->header.type != PERF_RECORD_MMAP2) ||
	    !(map->header.misc & PERF_RECORD_MISC_MMAP_DATA) ||
	    map->header.size < offsetof(struct perf_record_mmap, filename))
		return false;
	thread = machine__find_thread(machine, map->tid);
	if (!thread || !thread->maps || thread->pid != (s32)map->pid)
		return false;
	next = maps__find_next(thread->maps, map->start);
	return !next || (next->start >= map->start && next->start - map->start >= map->len);
}

static void unwind_sample(struct unwind_ahead *ahead, const struct timed_record *next,
			  struct buf *results)
{
	struct unwound_stack result = { .record = next->record.data };
	const struct thread *thread;
	struct sample sample;
	int nr;

	if (!next->event || !sample__parse(&sample, next->event, result.record) || !sample.regs ||
	    !sample.stack_size || sample.regs_abi != PERF_SAMPLE_REGS_ABI_64)
		return;
	thread = machine__findnew_thread(&ahead->machine, sample.pid, sample.tid);
	if (!thread)
		return;
	nr = unwinder__walk(&ahead->cfi.unwinder, mapped_cfi__space(&ahead->cfi, thread->maps),
			    &sample, ahead->ips, ahead->max_depth, &result.cut);
	if (nr < 0)
		return;
	result.nr = nr;
	buf__add(results, &result, sizeof(result));
	buf__add(results, ahead->ips, nr * sizeof(*ahead->ips));
}

static void unwind_batch(void *arg, struct batch *batch)
{
	struct unwind_ahead *ahead = arg;
	const bool wanted = ahead->wanted;

	buf__truncate(&batch->notes, 0);
	batch->notes_taken = 0;
	vec__for_each(next, &batch->records) {
		if (ahead->failed)
			break;
		if (next->record.data->header.type == PERF_RECORD_SAMPLE) {
			if (wanted)
				unwind_sample(ahead, next, &batch->notes);
		} else if (!is_idle_mapping(&ahead->machine, next->record.data)) {
			ahead->failed = machine__process(&ahead->machine, NULL, &next->record);
		}
	}
}

int unwind_ahead__new(struct unwind_ahead **ahead, struct feed *feed, const struct stacks *stacks)
{
	bool has_copies = false;

	vec__for_each(event, &feed->order.reader->events.list)
		has_copies |= data_event__has(*event, PERF_SAMPLE_STACK_USER);
	*ahead = NULL;
	if (!has_copies || !stacks->conf.callchains || !stacks->cfi.unwinder.arch ||
	    !feed__reads_ahead(feed))
		return 0;
	*ahead = calloc(1, sizeof(**ahead));
	if (!*ahead)
		return -ENOMEM;
	(*ahead)->stacks = stacks;
	(*ahead)->wanted = true;
	(*ahead)->cfi.unwinder.arch = stacks->cfi.unwinder.arch;
	(*ahead)->cfi.only_exact = true;
	(*ahead)->max_depth = stack_conf__max_unwound(&stacks->conf);
	feed->prepare = unwind_batch;
	feed->prepare_arg = *ahead;
	return machine__init_for_eh_frame(&(*ahead)->machine, stacks->frames.machine);
}

const struct unwound_stack *unwind_ahead__take(struct unwind_ahead *ahead, struct batch *batch,
					       const union perf_event *record)
{
	const struct unwound_stack *result;

	if (++ahead->nr_samples % REVIEW_INTERVAL == 0) {
		ahead->wanted = ahead->stacks->nr_walks - ahead->nr_walks >= REVIEW_INTERVAL / 4;
		ahead->nr_walks = ahead->stacks->nr_walks;
	}
	if (batch->notes.failed || batch->notes_taken == batch->notes.len)
		return NULL;
	result = (const void *)(batch->notes.data + batch->notes_taken);
	if (result->record != record)
		return NULL;
	batch->notes_taken += sizeof(*result) + result->nr * sizeof(*result->ips);
	return result;
}

void unwind_ahead__delete(struct unwind_ahead *ahead)
{
	if (!ahead)
		return;
	mapped_cfi__exit(&ahead->cfi);
	machine__exit(&ahead->machine);
	free(ahead);
}
