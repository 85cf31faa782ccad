// SPDX-License-Identifier: GPL-2.0-only
/*
 * Exports Chrome's Trace Event Format, in JSON. Events are written as they are read. The thread
 * names and the table of stack frames follow at the end.
 */
#include "util/export/export.h"
#include "util/export/nesting.h"
#include "util/export/playback.h"
#include "util/print/json.h"
#include "util/print/script-format.h"

#define MICROSECONDS 3
#define MEMOS_MAX    (32 * MiB)

struct chrome_trace {
	struct playback playback;
	struct text_stream *stream;
	struct buf *out;
	VEC(const struct memo *) stacks; /* cached JSON of each stack, by call index */
	struct arena arena;
	struct hash_map nestings; /* struct nesting, by thread */
};

static void add_name(struct buf *out, const char *name)
{
	escape__json(out, name, strlen(name));
	put__text(out, ",");
}

static void add_stack(struct chrome_trace *trace, const struct moment *moment)
{
	const struct call_tree *tree = &trace->playback.tree;
	struct buf *out = trace->out;
	const size_t start = out->len;
	const struct memo **memo;

	while (trace->stacks.nr <= moment->call) {
		if (!vec__push(&trace->stacks)) {
			out->failed = true;
			return;
		}
	}
	memo = &trace->stacks.items[moment->call];
	if (*memo) {
		buf__add(out, (*memo)->text, (*memo)->len);
		return;
	}
	for (u32 call = moment->call; call != NO_CALL; call = call_tree__caller(tree, call))
		add_name(out, call_tree__callee(tree, call)->name);
	if (trace->arena.size < MEMOS_MAX)
		*memo = memo__new(&trace->arena, out, start, 0);
}

static void add_ids(struct buf *out, const struct playback_thread *thread)
{
	put__text(out, "\"pid\":");
	put__signed(out, thread->pid, 0, ' ');
	put__text(out, ",\"tid\":");
	put__signed(out, thread->tid, 0, ' ');
	put__text(out, ",");
}

/* The stack is repeated in "args", because Perfetto shows those and ignores "sf". */
static void add_args(struct chrome_trace *trace, const struct moment *moment)
{
	static const char *const own_names[] = { "period", "stack", NULL };
	struct analysis *analysis = trace->playback.analysis;
	struct buf *out = trace->out;

	put__text(out, "\"args\":{");
	if (analysis__has_fields(analysis))
		script_json__add_fields(out, analysis, own_names);
	put__text(out, "\"period\":");
	json__add_scaled(out, analysis->sample.period, 0);
	put__text(out, "\"stack\":[");
	add_stack(trace, moment);
	json__close(out, "]}");
}

static struct slice place(struct chrome_trace *trace, const struct moment *moment)
{
	const struct slice slice = { moment->time - moment->duration, moment->time };
	struct nesting *nesting;

	if (!moment->is_span)
		return slice;
	nesting = hash_map__findnew(&trace->nestings, &moment->thread, sizeof(moment->thread),
				    sizeof(*nesting), NULL);
	trace->out->failed |= !nesting;
	return nesting ? nesting__add(nesting, slice) : slice;
}

static void add_event(struct chrome_trace *trace, const struct moment *moment)
{
	const struct analysis *analysis = trace->playback.analysis;
	const struct data_event *event = analysis->sample.event;
	const struct slice slice = place(trace, moment);
	struct buf *out = trace->out;

	put__text(out, "{\"name\":");
	if (moment->function || data_event__is_sampled(event))
		add_name(out, (moment->function ?:
				       call_tree__callee(&trace->playback.tree, moment->call))
				      ->name);
	else
		add_name(out, event->name);
	json__add_string(out, "cat", event->name);
	put__text(out,
		  moment->is_span ? "\"ph\":\"X\",\"ts\":" : "\"ph\":\"i\",\"s\":\"t\",\"ts\":");
	json__add_scaled(out, slice.start, MICROSECONDS);
	if (moment->is_span) {
		put__text(out, "\"dur\":");
		json__add_scaled(out, slice.end - slice.start, MICROSECONDS);
	}
	add_ids(out, moment->thread);
	put__text(out, "\"sf\":");
	json__add_scaled(out, moment->call, 0);
	add_args(trace, moment);
	put__text(out, "},\n");
}

static void add_metadata(struct buf *out, const struct playback_thread *thread, const char *what,
			 const char *name)
{
	buf__printf(out, "{\"name\":\"%s\",\"ph\":\"M\",", what);
	add_ids(out, thread);
	put__text(out, "\"args\":{");
	json__add_string(out, "name", name);
	json__close(out, "}},");
}

/* This does not flush the stream, so that json__close() can still remove the last comma. */
static void add_thread_names(struct chrome_trace *trace)
{
	struct hash_map named = {};

	hash_map__for_each(struct playback_thread, thread, &trace->playback.threads) {
		bool added = false;

		trace->out->failed |=
			!hash_map__findnew(&named, &thread->pid, sizeof(thread->pid), 0, &added);
		if (added)
			add_metadata(trace->out, thread, "process_name",
				     playback__process_name(&trace->playback, thread));
		add_metadata(trace->out, thread, "thread_name", thread->comm);
	}
	hash_map__exit(&named);
}

static int add_frames(struct chrome_trace *trace, struct error *err)
{
	const struct call_tree *tree = &trace->playback.tree;
	struct buf *out = trace->out;

	for (u32 call = 0; call < tree->calls.nr; call++) {
		const struct callee *callee = call_tree__callee(tree, call);

		if (text_stream__step(trace->stream, err))
			return error__code(err);
		buf__printf(out, "\n\"%u\":{\"name\":", call);
		add_name(out, callee->name);
		json__add_string(out, "category",
				 callee->dso ? callee->dso->short_name : "[unknown]");
		if (call_tree__caller(tree, call) != NO_CALL)
			buf__printf(out, "\"parent\":\"%u\",", call_tree__caller(tree, call));
		json__close(out, "},");
	}
	return 0;
}

static int write_trace(struct chrome_trace *trace, struct error *err)
{
	const struct reader *reader = trace->playback.analysis->reader;
	struct buf *out = trace->out;
	struct moment moment;
	int ret;

	put__text(out, "{\"traceEvents\":[\n");
	while ((ret = playback__next(&trace->playback, &moment, err)) > 0) {
		if (moment.is_timed)
			add_event(trace, &moment);
		if (text_stream__step(trace->stream, err))
			return error__code(err);
	}
	if (ret)
		return ret;
	add_thread_names(trace);
	json__close(out, "],\n\"stackFrames\":{");
	if (add_frames(trace, err))
		return error__code(err);
	json__close(out, "},\n\"displayTimeUnit\":\"ns\",\"otherData\":{");
	json__add_string(out, "host", reader__feature_string(reader, HEADER_HOSTNAME));
	json__close(out, "}}\n");
	return 0;
}

int chrome_trace__export(struct analysis *analysis, struct text_stream *out, struct error *err)
{
	struct chrome_trace trace = { .playback.analysis = analysis,
				      .stream = out,
				      .out = &out->buf };
	int ret = write_trace(&trace, err);

	playback__exit(&trace.playback);
	vec__exit(&trace.stacks);
	arena__exit(&trace.arena);
	hash_map__exit(&trace.nestings);
	return ret;
}
