// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/drain.h"

#include "util/base/file.h"

/* The fields of one word each that come before the callchain. */
#define FIXED_FIELDS                                                                    \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_ADDR | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD)

/* What every sample starts with, after its ID if it has one. */
struct sample_start {
	u64 ip;
	u32 pid, tid;
	u64 time;
};

int drain__init(struct drain *drain, struct evlist *evlist, struct rings *rings,
		struct emitter *emitter, const struct kernel_maps *kernel)
{
	*drain = (struct drain){
		.evlist = evlist,
		.rings = rings,
		.emitter = emitter,
		.kernel = kernel,
		.identified = evlist->tracker->core.attr.sample_type & PERF_SAMPLE_IDENTIFIER,
		.recent = evlist->fds.items,
		.first_time = UINT64_MAX,
	};
	if (!evlist->may_overlap)
		return 0;
	drain->latest = calloc(rings->all.nr * evlist->core.nr_entries, sizeof(*drain->latest));
	return drain->latest ? 0 : -ENOMEM;
}

void drain__exit(struct drain *drain)
{
	free(drain->latest);
}

/*
 * A thread that has an evsel twice gives each hit twice in a row, under two IDs. The younger of
 * the two events reaches no task that the older does not, so it is closed.
 */
static bool is_duplicate(struct drain *drain, struct event_fd *event, u32 tid)
{
	struct latest_sample *latest =
		&drain->latest[event->cpu_index * drain->evlist->core.nr_entries +
			       event->evsel->core.idx];

	if (event->fd < 0)
		return true;
	if (!latest->event || latest->event == event || latest->tid != tid || tid == UINT32_MAX) {
		*latest = (struct latest_sample){ event, tid };
		return false;
	}
	file__close(&max(event, latest->event)->fd);
	latest->event = min(event, latest->event);
	return true;
}

static void note_sample(struct drain *drain, const struct evsel *evsel, const u64 *fields)
{
	const struct sample_start *start = (const void *)(fields + drain->identified);
	const u64 type = evsel->core.attr.sample_type;

	binaries__note_sample(drain->emitter->binaries, start->pid);
	drain->first_time = min(drain->first_time, start->time);
	drain->last_time = max(drain->last_time, start->time);
	if (!drain->kernel->modules.nr)
		return;
	kernel_maps__note_ips(drain->kernel, &start->ip, 1);
	if (type & PERF_SAMPLE_CALLCHAIN) {
		const u64 *chain = fields + __builtin_popcountll(type & FIXED_FIELDS);

		kernel_maps__note_ips(drain->kernel, chain + 1, chain[0]);
	}
}

/* Counts a record of a sample ring, and says whether it goes into the file. */
static bool admit(struct drain *drain, const struct perf_event_header *record, bool fits)
{
	const u64 *fields = (const u64 *)(record + 1);
	struct event_fd *event = drain->recent;

	if (record->type == PERF_RECORD_THROTTLE) {
		event = evlist__fd_by_id(drain->evlist,
					 ((const struct perf_record_throttle *)record)->id);
		if (event)
			event->evsel->totals.throttled++;
	}
	if (record->type != PERF_RECORD_SAMPLE)
		return fits;
	if (drain->identified && fields[0] != event->id) {
		event = evlist__fd_by_id(drain->evlist, fields[0]);
		if (!event)
			return false;
		drain->recent = event;
	}
	if (drain->latest &&
	    is_duplicate(drain, event, ((const struct sample_start *)(fields + 1))->tid))
		return false;
	if (evsel__is_full(event->evsel))
		return false;
	if (!fits) {
		event->evsel->totals.lost++;
		return false;
	}
	event->evsel->totals.kept++;
	if (evsel__is_full(event->evsel))
		evlist__disable_evsel(drain->evlist, event->evsel);
	note_sample(drain, event->evsel, fields);
	return true;
}

/* The record at @offset if all of it lies within @len, or NULL. */
static const struct perf_event_header *whole_record(const char *piece, size_t offset, size_t len)
{
	const struct perf_event_header *record = (const void *)(piece + offset);

	return offset < len && record->size <= len - offset ? record : NULL;
}

/* Each of these two takes the whole records of a piece, and returns their length. */
static size_t take_samples(struct drain *drain, const char *piece, size_t len)
{
	struct emitter *emitter = drain->emitter;
	size_t room = emitter->full ? 0 : writer__room(emitter->writer, len), start = 0, at = 0;

	for (const struct perf_event_header *record; (record = whole_record(piece, at, len));
	     at += record->size) {
		bool fits = at + record->size <= room;

		/* Compression may leave room for more than it could promise. */
		if (!fits && at && !emitter->full)
			break;
		emitter->full |= !fits;
		if (!admit(drain, record, fits)) {
			writer__add(emitter->writer, piece + start, at - start);
			start = at + record->size;
		}
	}
	writer__add(emitter->writer, piece + start, at - start);
	return at;
}

static size_t take_tracking(struct drain *drain, const char *piece, size_t len)
{
	struct emitter *emitter = drain->emitter;
	size_t at = 0;

	for (const struct perf_event_header *record; (record = whole_record(piece, at, len));
	     at += record->size) {
		if (record->type == PERF_RECORD_FORK)
			binaries__note_fork(emitter->binaries, (const void *)record);
		if (record->type == PERF_RECORD_FORK && drain->forked)
			vec__append(drain->forked, ((const struct perf_record_fork *)record)->tid);
		if (record->type == PERF_RECORD_MMAP2)
			emit__task_map(emitter, (const void *)record,
				       piece + at + record->size - emitter->id_size);
		else
			emit__record(emitter, record);
	}
	return at;
}

void drain__round(struct drain *drain)
{
	struct rings *rings = drain->rings;
	const char *piece;
	size_t len;

	/* The trackers' are noted last and written first, so no sample is ahead of its maps. */
	for (size_t i = rings->all.nr; i--;)
		ring__snapshot(&rings->all.items[i]);
	vec__for_each(ring, &rings->all) {
		while ((piece = ring__peek(ring, rings->scratch, &len)))
			ring__consume(ring, (ring->tracker ? take_tracking :
							     take_samples)(drain, piece, len));
	}
	writer__end_round(drain->emitter->writer);
}
