// SPDX-License-Identifier: GPL-2.0-only
#include "util/ring/drain.h"

#include "util/base/clock.h"
#include "util/event/synthesize.h"
#include "util/offcpu/block-sample.h"

int drain__init(struct drain *drain, struct sink *sink, struct cpu_rings *rings,
		const struct bpf_ringbufs *ringbufs, struct error *err)
{
	const struct evlist *evlist = sink->evlist;

	*drain = (struct drain){
		.sink = sink,
		.rings = rings,
		.ringbufs = ringbufs,
		.identified = evlist->tracker.attr.sample_type & PERF_SAMPLE_IDENTIFIER,
		.recent = sink->fds->all.items,
	};
	evlist__for_each(evsel, evlist) {
		if (evsel__is_sent(evsel) && !drain->builder &&
		    !(drain->builder = sample_builder__new(evsel->attr.clockid)))
			return error__nomem(err);
	}
	if (sink->fds->may_overlap &&
	    duplicates__init(&drain->duplicates, perf_cpu_map__nr(sink->target->cpus),
			     evlist->all.nr))
		return error__nomem(err);
	return 0;
}

void drain__exit(struct drain *drain)
{
	stack_stage__delete(drain->stacks);
	sample_builder__delete(drain->builder);
	cut_strings__exit(&drain->cut_strings);
	sample_converter__exit(&drain->converter);
	set_id_execs__exit(&drain->set_id_execs);
	duplicates__exit(&drain->duplicates);
}

/* Counts a sample in the ledger of @evsel. Returns whether the sample goes to the sink. */
static bool account(struct drain *drain, struct evsel *evsel, bool fits)
{
	if (evsel__is_full(evsel))
		return false;
	if (!fits) {
		evsel->ledger.lost[LOSS_SINK_FULL]++;
		return false;
	}
	evsel->ledger.kept++;
	/* With a late filter, this sample may still be dropped, so the event must stay enabled. */
	if (evsel__is_full(evsel) && !evsel->late_filter)
		event_fds__disable_evsel(drain->sink->fds, evsel);
	return true;
}

/* Counts PERF_RECORD_THROTTLE and PERF_RECORD_LOST records in the ledger of their event. */
static void note_other_record(struct drain *drain, const struct perf_event_header *record)
{
	const struct perf_record_throttle *throttle = (const void *)record;
	const struct perf_record_lost *lost = (const void *)record;
	const struct event_fd *event;

	if (record->type == PERF_RECORD_THROTTLE &&
	    (event = event_fds__by_id(drain->sink->fds, throttle->id)))
		event->evsel->ledger.throttled++;
	/* See compat/lost-records.h. */
	if (record->type == PERF_RECORD_LOST &&
	    (event = event_fds__by_id(drain->sink->fds, lost->id)) &&
	    !(event->evsel->attr.read_format & PERF_FORMAT_LOST))
		event->evsel->ledger.lost[LOSS_RING_FULL] += lost->lost;
}

/* Returns whether @record, from a sample ring buffer, goes to the sink. */
static bool admit(struct drain *drain, const struct perf_event_header *record, bool fits)
{
	const u64 *fields = (const u64 *)(record + 1);
	const struct sample_start *start = (const void *)(fields + drain->identified);
	struct event_fd *event = drain->recent;

	if (record->type != PERF_RECORD_SAMPLE) {
		note_other_record(drain, record);
		return fits;
	}
	if (drain->identified && fields[0] != event->id) {
		event = event_fds__by_id(drain->sink->fds, fields[0]);
		if (!event)
			return false;
		drain->recent = event;
	}
	if (drain->duplicates.latest &&
	    duplicates__check(&drain->duplicates, event, start->tid, start->time)) {
		event->evsel->ledger.duplicates++;
		return false;
	}
	return account(drain, event->evsel, fits);
}

static bool lacks_text(const struct evsel *evsel, const struct perf_event_header *record)
{
	return evsel->tev && evsel->tev->has_strings && record->type == PERF_RECORD_SAMPLE &&
	       cut_strings__found(evsel, record);
}

static bool needs_mending(const struct evsel *evsel, const struct perf_event_header *record)
{
	return lacks_text(evsel, record) ||
	       (record->type == PERF_RECORD_SAMPLE && evsel__needs_converter(evsel));
}

/* Rewrites the sample just admitted and passes it to the sink. The result may no longer fit. */
static void deliver_mended(struct drain *drain, const struct perf_event_header *record)
{
	struct evsel *evsel = drain->recent->evsel;
	bool whole = true;

	if (lacks_text(evsel, record))
		record = cut_strings__mend(&drain->cut_strings, evsel, record, &whole);
	if (evsel__needs_converter(evsel) &&
	    !sample_converter__take(&drain->converter, evsel, &record, &whole)) {
		evsel->ledger.kept--;
		evsel->ledger.unmatched++;
		return;
	}
	record = record ? stack_stage__take(drain->stacks, evsel, record) : NULL;
	if (record && sink__fits(drain->sink, record->size)) {
		drain->sink->ops->samples(drain->sink, record, record->size);
		evsel->ledger.cut_strings += !whole;
		stack_stage__kept(drain->stacks, evsel, record);
	} else {
		evsel->ledger.kept--;
		evsel->ledger.lost[record ? LOSS_SINK_FULL : LOSS_TOO_LONG]++;
	}
}

/* Returns the record at @offset in @span, or NULL unless it ends within @len bytes. */
static const struct perf_event_header *whole_record(const char *span, size_t offset, size_t len)
{
	const struct perf_event_header *record = (const void *)(span + offset);

	return offset < len && record->size <= len - offset ? record : NULL;
}

/*
 * Passes samples to the sink straight from the ring buffer, in the longest runs that have no sample
 * to drop or rewrite. Returns the number of bytes consumed.
 */
static size_t take_samples(struct drain *drain, const char *span, size_t len)
{
	struct sink *sink = drain->sink;
	const size_t least_staged = stack_stage__least_size(drain->stacks);
	size_t room = sink->full ? 0 : sink->ops->room(sink, len), start = 0, at = 0;

	for (const struct perf_event_header *record; (record = whole_record(span, at, len));
	     at += record->size) {
		const bool staged =
			record->size >= least_staged && record->type == PERF_RECORD_SAMPLE;
		/*
		 * The stack stage changes the sample's size, so the room it needs is not yet known.
		 */
		const bool fits = staged ? !sink->full : at + record->size <= room;

		/*
		 * Stop and measure again: compression may leave more room than the sink promised.
		 */
		if (!fits && at && !sink->full)
			break;
		sink->full |= !fits;
		if (!admit(drain, record, fits)) {
			sink->ops->samples(sink, span + start, at - start);
			start = at + record->size;
		} else if (staged || unlikely(needs_mending(drain->recent->evsel, record))) {
			sink->ops->samples(sink, span + start, at - start);
			deliver_mended(drain, record);
			/* The sample's size has changed, so the room must be measured again. */
			return at + record->size;
		} else if (drain->stacks) {
			stack_stage__kept(drain->stacks, drain->recent->evsel, record);
		}
	}
	sink->ops->samples(sink, span + start, at - start);
	return at;
}

static void deliver_built(struct drain *drain, struct evsel *evsel, enum build_result result)
{
	const struct output_sample *sample = &drain->builder->sample;
	struct sink *sink = drain->sink;

	if (evsel__is_full(evsel) || result == SAMPLE_LEFT_OUT)
		return;
	if (result == SAMPLE_TOO_LONG) {
		evsel->ledger.lost[LOSS_TOO_LONG]++;
	} else if (account(drain, evsel, sink__fits(sink, sample->header.size))) {
		sink->ops->samples(sink, sample, sample->header.size);
		stack_stage__kept(drain->stacks, evsel, &sample->header);
	}
}

static void take_output(struct drain *drain, const struct perf_event_header *record)
{
	const struct output_sample *sample = (const void *)record;
	const struct event_fd *event;

	if (record->type != PERF_RECORD_SAMPLE) {
		note_other_record(drain, record);
		if (sink__fits(drain->sink, record->size))
			drain->sink->ops->samples(drain->sink, record, record->size);
		return;
	}
	event = event_fds__by_id(drain->sink->fds, sample->id);
	if (!event)
		return;
	sample = (const void *)stack_stage__take(drain->stacks, event->evsel, record);
	deliver_built(drain, event->evsel,
		      sample ? sample_builder__from_ring(drain->builder, event->evsel, sample) :
			       SAMPLE_TOO_LONG);
}

void drain__task_record(void *arg, const struct perf_event_header *record)
{
	struct drain *drain = arg;
	struct sink *sink = drain->sink;
	/* The record ends in a sample_id, whose first word is the pid and tid, then the time. */
	const u64 *sample_id = (const u64 *)((const char *)record + record->size -
					     sample_id__size(&sink->evlist->tracker.attr));
	const struct perf_record_fork *task = (const void *)record;

	if (record->type == PERF_RECORD_FORK && drain->forked)
		vec__append(drain->forked, task->tid);
	if (record->type == PERF_RECORD_EXIT)
		duplicates__note_exit(&drain->duplicates, task->tid, sample_id[1]);
	note_other_record(drain, record);
	/* A set-ID exec removes only per-task events, not per-CPU ones. */
	if (sink->target->kind != TARGET_CPUS && sample_id[1])
		set_id_execs__note(&drain->set_id_execs, record, sample_id[1]);
	stack_stage__task_record(drain->stacks, record, sample_id[1]);
	tables__add_task_record(sink->tables, record, sample_id[1]);
	sink->ops->task_record(sink, record);
}

/* Handles the whole records in @span, and returns their total length. */
static size_t take(struct drain *drain, enum ring_kind kind, const char *span, size_t len)
{
	size_t at = 0;

	if (kind == RING_SAMPLES)
		return take_samples(drain, span, len);
	for (const struct perf_event_header *record; (record = whole_record(span, at, len));
	     at += record->size) {
		if (kind == RING_TRACKER)
			drain__task_record(drain, record);
		else if (kind == RING_CALLS)
			stack_stage__call_record(drain->stacks, record);
		else if (kind == RING_STRINGS)
			cut_strings__add(&drain->cut_strings, record);
		else
			take_output(drain, record);
	}
	return at;
}

/* Empties the ring buffers of every kind up to and including @last. */
static void take_rings(struct drain *drain, enum ring_kind last)
{
	struct cpu_rings *rings = drain->rings;
	const char *span;
	size_t len;

	/*
	 * Snapshot the tracker's ring buffers last and drain them first, so that no sample is seen
	 * before the MMAP records that it needs.
	 */
	for (size_t i = rings->all.nr; i--;) {
		if (rings->all.items[i].kind <= last)
			perf_ring__snapshot(&rings->all.items[i].ring);
	}
	vec__for_each(each, &rings->all) {
		if (each->kind == RING_CALLS && perf_ring__is_full(&each->ring))
			stack_stage__calls_overflow(drain->stacks);
		while ((span = perf_ring__peek(&each->ring, rings->scratch, &len)))
			perf_ring__consume(&each->ring, take(drain, each->kind, span, len));
	}
}

/*
 * Passes an off-CPU sample through the stack stage. A BPF ring buffer has no snapshot, so the
 * sample may be newer than the drained MMAP records. In that case, drain the tracker again first.
 */
static enum build_result stage_block(struct drain *drain, const struct evsel *evsel)
{
	struct sample_builder *builder = drain->builder;
	const struct perf_event_header *staged;

	if (evsel->attr.sample_stack_user && builder->sample.time >= drain->tracked_until) {
		drain->tracked_until = clock__now(evsel->attr.clockid) - builder->clock_offset;
		take_rings(drain, RING_CALLS);
	}
	staged = stack_stage__take(drain->stacks, evsel, &builder->sample.header);
	if (!staged)
		return SAMPLE_TOO_LONG;
	memmove(builder->bytes, staged, staged->size);
	return SAMPLE_BUILT;
}

static void take_ringbuf_record(const struct bpf_ringbuf *ringbuf, const void *data, size_t size,
				void *arg)
{
	struct evsel *evsel = ringbuf->evsel;
	struct drain *drain = arg;
	enum build_result result;

	if (evsel->kind == EVSEL_OFF_CPU)
		result = sample_builder__from_block(drain->builder, evsel, ringbuf->id, data) ?:
				 stage_block(drain, evsel);
	else
		result = sample_builder__from_ringbuf(drain->builder, evsel, ringbuf->id, data,
						      size);
	deliver_built(drain, evsel, result);
}

void drain__trackers(void *arg)
{
	take_rings(arg, RING_TRACKER);
}

void drain__round(struct drain *drain)
{
	take_rings(drain, RING_NONE);
	bpf_ringbufs__read(drain->ringbufs, take_ringbuf_record, drain);
	stack_stage__end_round(drain->stacks);
	cut_strings__end_round(&drain->cut_strings);
	set_id_execs__end_round(&drain->set_id_execs);
	duplicates__end_round(&drain->duplicates);
}
