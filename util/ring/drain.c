// SPDX-License-Identifier: GPL-2.0-only
#include "util/ring/drain.h"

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
	sample_builder__delete(drain->builder);
	cut_strings__exit(&drain->cut_strings);
	set_id_execs__exit(&drain->set_id_execs);
	duplicates__exit(&drain->duplicates);
}

/* Enters a sample in the ledger, and says whether it goes to the sink. */
static bool account(struct drain *drain, struct evsel *evsel, bool fits)
{
	if (evsel__is_full(evsel))
		return false;
	if (!fits) {
		evsel->ledger.lost[LOSS_SINK_FULL]++;
		return false;
	}
	evsel->ledger.kept++;
	if (evsel__is_full(evsel))
		event_fds__disable_evsel(drain->sink->fds, evsel);
	return true;
}

/* Takes what a ring of samples holds beside them. */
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

/* Says whether a record of a sample ring goes to the sink. */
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

/* Gives the sink the sample that was just admitted. Mended, it may no longer fit. */
static void deliver_mended(struct drain *drain, const struct perf_event_header *record)
{
	struct evsel *evsel = drain->recent->evsel;
	bool whole;

	record = cut_strings__mend(&drain->cut_strings, evsel, record, &whole);
	if (sink__fits(drain->sink, record->size)) {
		drain->sink->ops->samples(drain->sink, record, record->size);
		evsel->ledger.cut_strings += !whole;
	} else {
		evsel->ledger.kept--;
		evsel->ledger.lost[LOSS_SINK_FULL]++;
	}
}

/* The record at @offset if all of it lies within @len, or NULL. */
static const struct perf_event_header *whole_record(const char *span, size_t offset, size_t len)
{
	const struct perf_event_header *record = (const void *)(span + offset);

	return offset < len && record->size <= len - offset ? record : NULL;
}

/* Samples go on as they lie in the ring, in the longest spans that have none to leave out. */
static size_t take_samples(struct drain *drain, const char *span, size_t len)
{
	struct sink *sink = drain->sink;
	size_t room = sink->full ? 0 : sink->ops->room(sink, len), start = 0, at = 0;

	for (const struct perf_event_header *record; (record = whole_record(span, at, len));
	     at += record->size) {
		bool fits = at + record->size <= room;

		/* Compression may leave room for more than it could promise. */
		if (!fits && at && !sink->full)
			break;
		sink->full |= !fits;
		if (!admit(drain, record, fits)) {
			sink->ops->samples(sink, span + start, at - start);
			start = at + record->size;
		} else if (unlikely(lacks_text(drain->recent->evsel, record))) {
			sink->ops->samples(sink, span + start, at - start);
			deliver_mended(drain, record);
			/* It has grown, so the room has to be measured again. */
			return at + record->size;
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
	if (result == SAMPLE_TOO_LONG)
		evsel->ledger.lost[LOSS_TOO_LONG]++;
	else if (account(drain, evsel, sink__fits(sink, sample->header.size)))
		sink->ops->samples(sink, sample, sample->header.size);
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
	if (event)
		deliver_built(drain, event->evsel,
			      sample_builder__from_ring(drain->builder, event->evsel, sample));
}

static void take_ringbuf_record(const struct bpf_ringbuf *ringbuf, const void *data, size_t size,
				void *arg)
{
	struct evsel *evsel = ringbuf->evsel;
	struct drain *drain = arg;

	deliver_built(drain, evsel,
		      evsel->kind == EVSEL_OFF_CPU ?
			      sample_builder__from_block(drain->builder, evsel, ringbuf->id, data) :
			      sample_builder__from_ringbuf(drain->builder, evsel, ringbuf->id, data,
							   size));
}

void drain__task_record(void *arg, const struct perf_event_header *record)
{
	struct drain *drain = arg;
	struct sink *sink = drain->sink;
	/* The fields that end it start with a word for the task, and one for the time. */
	const u64 *sample_id = (const u64 *)((const char *)record + record->size -
					     sample_id__size(&sink->evlist->tracker.attr));
	const struct perf_record_fork *task = (const void *)record;

	if (record->type == PERF_RECORD_FORK && drain->forked)
		vec__append(drain->forked, task->tid);
	if (record->type == PERF_RECORD_EXIT)
		duplicates__note_exit(&drain->duplicates, task->tid, sample_id[1]);
	note_other_record(drain, record);
	/* Events on whole CPUs are not a task's to lose. */
	if (sink->target->kind != TARGET_CPUS && sample_id[1])
		set_id_execs__note(&drain->set_id_execs, record, sample_id[1]);
	tables__add_task_record(sink->tables, record, sample_id[1]);
	sink->ops->task_record(sink, record);
}

/* Takes the whole records of a span, and returns their length. */
static size_t take(struct drain *drain, enum ring_kind kind, const char *span, size_t len)
{
	size_t at = 0;

	if (kind == RING_SAMPLES)
		return take_samples(drain, span, len);
	for (const struct perf_event_header *record; (record = whole_record(span, at, len));
	     at += record->size) {
		if (kind == RING_TRACKER)
			drain__task_record(drain, record);
		else if (kind == RING_STRINGS)
			cut_strings__add(&drain->cut_strings, record);
		else
			take_output(drain, record);
	}
	return at;
}

void drain__round(struct drain *drain)
{
	struct cpu_rings *rings = drain->rings;
	const char *span;
	size_t len;

	/* The trackers' are noted last and taken first, so no sample is ahead of its maps. */
	for (size_t i = rings->all.nr; i--;)
		perf_ring__snapshot(&rings->all.items[i].ring);
	vec__for_each(each, &rings->all) {
		while ((span = perf_ring__peek(&each->ring, rings->scratch, &len)))
			perf_ring__consume(&each->ring, take(drain, each->kind, span, len));
	}
	bpf_ringbufs__read(drain->ringbufs, take_ringbuf_record, drain);
	cut_strings__end_round(&drain->cut_strings);
	set_id_execs__end_round(&drain->set_id_execs);
	duplicates__end_round(&drain->duplicates);
}
