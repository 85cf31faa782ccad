// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/drain.h"

#include "util/base/file.h"
#include "util/record/drain-outputs.h"
#include "util/record/output-sample.h"

/* What every sample starts with, after its ID if it has one. */
struct sample_start {
	u64 ip;
	u32 pid, tid;
	u64 time;
};

int drain__init(struct drain *drain, struct session *session, struct emitter *emitter,
		const struct kernel_maps *kernel)
{
	struct evlist *evlist = &session->evlist;
	struct rings *rings = &session->rings;

	*drain = (struct drain){
		.session = session,
		.evlist = evlist,
		.rings = rings,
		.emitter = emitter,
		.kernel = kernel,
		.identified = evlist->tracker->core.attr.sample_type & PERF_SAMPLE_IDENTIFIER,
		.recent = evlist->fds.items,
		.first_time = UINT64_MAX,
	};
	if (session->outputs.all.nr && emitter) {
		drain->scratch = malloc(sizeof(*drain->scratch));
		if (!drain->scratch)
			return -ENOMEM;
	}
	if (!evlist->may_overlap)
		return 0;
	drain->latest = calloc(rings->all.nr * evlist->core.nr_entries, sizeof(*drain->latest));
	return drain->latest ? 0 : -ENOMEM;
}

void drain__exit(struct drain *drain)
{
	free(drain->scratch);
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

void drain__note_sample(struct drain *drain, const struct evsel *evsel, const u64 *fields)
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
		const u64 *chain = fields + __builtin_popcountll(type & SAMPLE_LEADING_FIELDS);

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
	if (drain->emitter)
		drain__note_sample(drain, event->evsel, fields);
	return true;
}

/* Each of these takes the whole records of a piece, and returns their length. */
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

static size_t count_samples(struct drain *drain, const char *piece, size_t len)
{
	size_t at = 0;

	for (const struct perf_event_header *record; (record = whole_record(piece, at, len));
	     at += record->size)
		admit(drain, record, true);
	return at;
}

static void write_tracking(struct emitter *emitter, const struct perf_event_header *record,
			   const void *sample_id)
{
	if (record->type == PERF_RECORD_FORK)
		binaries__note_fork(emitter->binaries, (const void *)record);
	if (record->type == PERF_RECORD_MMAP2)
		emit__task_map(emitter, (const void *)record, sample_id);
	else
		emit__record(emitter, record);
}

static size_t take_tracking(struct drain *drain, const char *piece, size_t len)
{
	const size_t id_size = emit__id_size(drain->evlist->tracker);
	size_t at = 0;

	for (const struct perf_event_header *record; (record = whole_record(piece, at, len));
	     at += record->size) {
		/* It starts with a word for the task, and one for the time. */
		const u64 *sample_id = (const u64 *)(piece + at + record->size - id_size);

		if (record->type == PERF_RECORD_FORK && drain->forked)
			vec__append(drain->forked, ((const struct perf_record_fork *)record)->tid);
		session__note_task(drain->session, record, sample_id[1]);
		if (drain->emitter)
			write_tracking(drain->emitter, record, sample_id);
	}
	return at;
}

static size_t take(struct drain *drain, enum ring_kind kind, const char *piece, size_t len)
{
	if (kind == RING_TRACKER)
		return take_tracking(drain, piece, len);
	if (kind == RING_OUTPUT)
		return drain__take_outputs(drain, piece, len);
	return drain->emitter ? take_samples(drain, piece, len) : count_samples(drain, piece, len);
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
			ring__advance(ring, take(drain, ring->kind, piece, len));
	}
	drain__take_ringbufs(drain);
	if (drain->emitter)
		writer__end_round(drain->emitter->writer);
}
