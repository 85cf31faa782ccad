// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/drain-outputs.h"

#include "util/base/clock.h"
#include "util/record/output-sample.h"

/* @sample is NULL if it is too long. */
static void write_sample(struct drain *drain, struct bpf_output *output,
			 const struct output_sample *sample)
{
	struct evsel *evsel = output->evsel;

	if (evsel__is_full(evsel))
		return;
	output->oversized += !sample;
	if (sample)
		emit__record(drain->emitter, &sample->header);
	if (!sample || drain->emitter->full) {
		evsel->totals.lost++;
		return;
	}
	evsel->totals.kept++;
	if (evsel__is_full(evsel))
		evlist__disable_evsel(drain->evlist, evsel);
	drain__note_sample(drain, evsel, &sample->id);
}

static void take_sample(struct drain *drain, const struct output_sample *sample)
{
	const struct event_fd *event = evlist__fd_by_id(drain->evlist, sample->id);
	struct bpf_output *output = event ? event->evsel->output : NULL;

	if (!output)
		return;
	if (!members__has(&drain->session->members, sample->pid, sample->tid, sample->time,
			  output->evsel->core.attr.inherit))
		output->foreign++;
	else if (drain->emitter)
		write_sample(drain, output,
			     output_sample__from_ring(output, sample, drain->scratch));
	else
		output->evsel->totals.kept++;
}

size_t drain__take_outputs(struct drain *drain, const char *piece, size_t len)
{
	size_t at = 0;

	for (const struct perf_event_header *record; (record = whole_record(piece, at, len));
	     at += record->size) {
		if (record->type == PERF_RECORD_SAMPLE)
			take_sample(drain, (const void *)record);
		else if (drain->emitter)
			emit__record(drain->emitter, record);
	}
	return at;
}

static void take_ringbuf_record(struct bpf_output *output, u64 id, const void *data, size_t size,
				void *arg)
{
	struct drain *drain = arg;
	u64 time;

	if (!drain->emitter) {
		output->evsel->totals.kept++;
		return;
	}
	time = clock__now(output->evsel->core.attr.clockid);
	write_sample(drain, output,
		     output_sample__from_ringbuf(output, id, time, data, size, drain->scratch));
}

void drain__take_ringbufs(struct drain *drain)
{
	ringbufs__read(&drain->session->ringbufs, take_ringbuf_record, drain);
}
