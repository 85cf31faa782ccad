// SPDX-License-Identifier: GPL-2.0-only
/*
 * Exports Firefox Profiler's processed format. The format stores each thread's samples together, in
 * columns, so samples are spooled until the whole recording has been read. A thread in the profiler
 * has only one kind of weight, so each pair of thread and event becomes a track of its own.
 */
#include "util/export/export.h"
#include "util/export/firefox-tables.h"
#include "util/export/spool.h"
#include "util/print/json.h"
#include "util/print/script-format.h"

#define MILLISECONDS 6

struct row {
	u64 time, duration, weight;
	u32 call;
	u32 name : 30; /* the marker's name, as an index into stringArray */
	u32 is_marker : 1;
	u32 is_span : 1;
};

struct track {
	const struct playback_thread *thread;
	const struct data_event *event;
	u32 number; /* index among the tracks of @thread */
	size_t nr_samples, nr_markers;
	struct spool_run rows;
	struct spool_run markers; /* the markers' data, as JSON */
};

enum column {
	SAMPLE_STACK,
	SAMPLE_TIME,
	SAMPLE_WEIGHT,
	SAMPLE_CPU_DELTA,
	MARKER_NAME,
	MARKER_START,
	MARKER_END,
	MARKER_PHASE,
	MARKER_CATEGORY,
};

struct firefox {
	struct playback playback;
	struct text_stream *stream;
	struct hash_map tracks;
	struct hash_map nr_tracks; /* the number of tracks, by thread */
	struct track *recent;
	bool several_events;
	struct spool spool;
	struct buf text;

	/* The track and column that are being written. */
	const struct track *track;
	enum column column;
	int weight_places;
};

static struct track *findnew_track(struct firefox *firefox, const struct playback_thread *thread,
				   const struct data_event *event)
{
	const void *key[] = { thread, event };
	struct track *track = firefox->recent;
	bool added;
	u32 *nr;

	if (track && track->thread == thread && track->event == event)
		return track;
	firefox->several_events |= track && track->event != event;
	track = hash_map__findnew(&firefox->tracks, key, sizeof(key), sizeof(*track), &added);
	if (added) {
		nr = hash_map__findnew(&firefox->nr_tracks, &thread, sizeof(thread), sizeof(*nr),
				       NULL);
		if (!nr)
			return NULL;
		*track = (struct track){ thread, event, .number = (*nr)++ };
	}
	return firefox->recent = track;
}

static int add_marker_data(struct firefox *firefox, struct track *track,
			   const struct moment *moment, struct error *err)
{
	struct analysis *analysis = firefox->playback.analysis;
	struct buf *text = &firefox->text;

	buf__truncate(text, 0);
	put__text(text, track->nr_markers++ ? ",{" : "{");
	json__add_string(text, "type", track->event->name);
	if (analysis__has_fields(analysis))
		script_json__add_fields(text, analysis, firefox_marker_members);
	put__text(text, "\"cause\":{\"stack\":");
	put__unsigned(text, moment->call, 0, ' ');
	put__text(text, "}}");
	return text->failed ?
		       error__nomem(err) :
		       spool__add(&firefox->spool, &track->markers, text->data, text->len, err);
}

static int add_moment(struct firefox *firefox, const struct moment *moment, struct error *err)
{
	const struct analysis *analysis = firefox->playback.analysis;
	const struct data_event *event = analysis->sample.event;
	struct track *track = findnew_track(firefox, moment->thread, event);
	const struct row row = {
		.time = moment->time,
		.duration = moment->duration,
		.weight = analysis->sample.period,
		.call = moment->call,
		.name = moment->function ?
				firefox__string_of_callee(&firefox->playback, moment->function) :
				event->index,
		.is_marker = moment->is_timed && !data_event__is_sampled(event),
		.is_span = moment->is_span,
	};

	if (!track)
		return error__nomem(err);
	track->nr_samples++;
	if (row.is_marker && add_marker_data(firefox, track, moment, err))
		return error__code(err);
	return spool__add(&firefox->spool, &track->rows, &row, sizeof(row), err);
}

static void add_cell(const struct firefox *firefox, const struct row *row, struct buf *out)
{
	const u64 time = row->time - firefox->playback.first;

	switch (firefox->column) {
	case SAMPLE_STACK:
		json__add_scaled(out, row->call, 0);
		break;
	case SAMPLE_TIME:
		json__add_scaled(out, time, MILLISECONDS);
		break;
	case SAMPLE_WEIGHT:
		json__add_scaled(out, row->weight, firefox->weight_places);
		break;
	case SAMPLE_CPU_DELTA:
		json__add_scaled(out, row->weight, 0);
		break;
	case MARKER_NAME:
		json__add_scaled(out, row->name, 0);
		break;
	case MARKER_START:
		json__add_scaled(out, time - row->duration, MILLISECONDS);
		break;
	case MARKER_END:
		if (row->is_span)
			json__add_scaled(out, time, MILLISECONDS);
		else
			put__text(out, "null,");
		break;
	case MARKER_PHASE:
		put__text(out, row->is_span ? "1," : "0,");
		break;
	case MARKER_CATEGORY:
		json__add_scaled(out,
				 data_event__is_off_cpu(firefox->track->event) ? CATEGORY_OFF_CPU :
										 CATEGORY_EVENT,
				 0);
		break;
	}
}

static int add_cells(const void *data, size_t size, void *arg, struct error *err)
{
	const struct firefox *firefox = arg;

	for (const struct row *row = data, *end = row + size / sizeof(*row); row < end; row++) {
		if (firefox->column >= MARKER_NAME && !row->is_marker)
			continue;
		if (text_stream__step(firefox->stream, err))
			return error__code(err);
		add_cell(firefox, row, &firefox->stream->buf);
	}
	return 0;
}

static int add_columns(struct firefox *firefox, enum column first, enum column last, size_t length,
		       struct error *err)
{
	static const char *const names[] = {
		[SAMPLE_STACK] = "stack",	[SAMPLE_TIME] = "time",
		[SAMPLE_WEIGHT] = "weight",	[SAMPLE_CPU_DELTA] = "threadCPUDelta",
		[MARKER_NAME] = "name",		[MARKER_START] = "startTime",
		[MARKER_END] = "endTime",	[MARKER_PHASE] = "phase",
		[MARKER_CATEGORY] = "category",
	};
	struct buf *out = &firefox->stream->buf;

	for (firefox->column = first; firefox->column <= last; firefox->column++) {
		buf__printf(out, "\"%s\":[", names[firefox->column]);
		if (length &&
		    spool__read(&firefox->spool, &firefox->track->rows, add_cells, firefox, err))
			return error__code(err);
		json__close(out, "],");
	}
	buf__printf(out, "\"length\":%zu}", length);
	return 0;
}

static int add_text(const void *data, size_t size, void *stream, struct error *err)
{
	buf__add(&((struct text_stream *)stream)->buf, data, size);
	return text_stream__step(stream, err);
}

/* The profiler needs a unique tid for each track, and only one main thread in each process. */
static void add_identity(struct firefox *firefox, const struct track *track, struct buf *out)
{
	const struct playback_thread *thread = track->thread;
	struct buf *name = &firefox->text;

	buf__truncate(name, 0);
	put__text(name, thread->comm);
	if (firefox->several_events)
		buf__printf(name, " (%s)", track->event->name);
	out->failed |= name->failed;
	json__add_string(out, "name", buf__text(name));
	json__add_string(out, "processName", playback__process_name(&firefox->playback, thread));
	buf__printf(out, "\"pid\":\"%d\",\"tid\":\"%d", thread->pid, thread->tid);
	if (track->number)
		buf__printf(out, ".%u", track->number);
	buf__printf(out,
		    "\",\"isMainThread\":%s,\"processType\":\"default\",\"processStartupTime\":0,"
		    "\"processShutdownTime\":null,\"registerTime\":0,\"unregisterTime\":null,"
		    "\"pausedRanges\":[],\"showMarkersInTimeline\":true,",
		    thread->pid == thread->tid && !track->number ? "true" : "false");
}

static int add_track(struct firefox *firefox, const struct track *track, struct error *err)
{
	const enum unit unit = weights__unit(&firefox->playback.analysis->weights, track->event);
	struct buf *out = &firefox->stream->buf;

	firefox->track = track;
	firefox->weight_places = unit == UNIT_NS ? 6 : unit == UNIT_US ? 3 : 0;
	put__text(out, "\n{");
	add_identity(firefox, track, out);
	buf__printf(out, "\"samples\":{\"weightType\":\"%s\",",
		    unit == UNIT_BYTES ? "bytes" :
		    unit	       ? "tracing-ms" :
					 "samples");
	/* Without threadCPUDelta, the profiler draws a thread as busy between samples. */
	if (add_columns(firefox, SAMPLE_STACK,
			unit == UNIT_NS && data_event__is_sampled(track->event) ? SAMPLE_CPU_DELTA :
										  SAMPLE_WEIGHT,
			track->nr_samples, err))
		return error__code(err);
	put__text(out, ",\"markers\":{\"data\":[");
	if (spool__read(&firefox->spool, &track->markers, add_text, firefox->stream, err))
		return error__code(err);
	put__text(out, "],");
	if (add_columns(firefox, MARKER_NAME, MARKER_CATEGORY, track->nr_markers, err))
		return error__code(err);
	put__text(out, "},");
	return 0;
}

static int write_profile(struct firefox *firefox, struct error *err)
{
	struct buf *out = &firefox->stream->buf;
	struct moment moment;
	int ret;

	while ((ret = playback__next(&firefox->playback, &moment, err)) > 0) {
		if (add_moment(firefox, &moment, err))
			return error__code(err);
	}
	if (ret)
		return ret;
	put__text(out, "{");
	if (firefox__add_tables(&firefox->playback, firefox->stream, err))
		return error__code(err);
	put__text(out, "\"threads\":[");
	hash_map__for_each(struct track, track, &firefox->tracks) {
		if (add_track(firefox, track, err))
			return error__code(err);
	}
	json__close(out, "]}\n");
	return 0;
}

int firefox__export(struct analysis *analysis, struct text_stream *out, struct error *err)
{
	struct firefox firefox = { .playback.analysis = analysis, .stream = out };
	int ret = write_profile(&firefox, err);

	hash_map__for_each(struct track, track, &firefox.tracks) {
		spool_run__exit(&track->rows);
		spool_run__exit(&track->markers);
	}
	hash_map__exit(&firefox.tracks);
	hash_map__exit(&firefox.nr_tracks);
	spool__exit(&firefox.spool);
	buf__exit(&firefox.text);
	playback__exit(&firefox.playback);
	return ret;
}
