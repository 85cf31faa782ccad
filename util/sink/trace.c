// SPDX-License-Identifier: GPL-2.0-only
/*
 * The sink of 'perf bpf trace'. It sends a pipe-format recording to the printer and, with -o, also
 * feeds a file sink. When the printer is too far behind, samples are counted instead of sent. The
 * file still gets them.
 */
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/sink/file-header.h"
#include "util/sink/file.h"
#include "util/sink/kernel-maps.h"
#include "util/sink/printer.h"
#include "util/sink/summary.h"

/* The backlog above which samples are not sent. Task records are sent up to twice this. */
#define BACKLOG_MAX (32 * MiB)
/* How soon to retry writing a backlog to the pipe. */
#define BACKLOG_RETRY_MS 4

struct trace_sink {
	struct sink sink;
	struct sink *file; /* the file sink of -o, or NULL */
	struct printer printer;
	struct binaries binaries;
	struct kernel_maps kernel;
	struct synthesizer own_records;
	bool cut_off; /* the printer accepts no more records */
	u32 own_pid;
	u64 newest; /* the highest timestamp of any record */

	struct {
		u64 samples;
		const struct event_fd *event; /* the event of the last of those samples */
	} gap;				      /* unsent samples, not yet reported to the printer */
	u64 unsent, unsent_task_records, own_samples;
};

static struct trace_sink *to_trace(struct sink *sink)
{
	return container_of(sink, struct trace_sink, sink);
}

static void send_record(void *arg, const struct perf_event_header *record)
{
	struct trace_sink *trace = arg;

	if (trace->cut_off)
		return;
	if (writer__backlog(&trace->printer.writer) < 2 * BACKLOG_MAX)
		writer__add(&trace->printer.writer, record, record->size);
	else
		trace->unsent_task_records++;
}

static int begin_file(struct trace_sink *trace, struct error *err)
{
	trace->file = calloc(1, file_sink.size);
	if (!trace->file)
		return error__nomem(err);
	*trace->file = trace->sink;
	trace->file->ops = &file_sink;
	return file_sink.begin(trace->file, err);
}

static int trace__begin(struct sink *sink, struct error *err)
{
	struct trace_sink *trace = to_trace(sink);

	trace->own_pid = getpid();
	trace->own_records = (struct synthesizer){ send_record, trace,
						   sample_id__size(&sink->evlist->tracker.attr) };
	if (printer__start(&trace->printer, sink->opts->printer, err) ||
	    (sink->opts->file.path && begin_file(trace, err)) ||
	    file_header__write(sink, &trace->printer.writer, err))
		return error__code(err);
	if (binaries__init(&trace->binaries, -1))
		return error__nomem(err);
	if (!kernel_maps__are_needed(sink->evlist))
		return 0;
	return kernel_maps__synthesize(&trace->kernel, &trace->binaries, &trace->own_records, err);
}

static void trace__task_record(struct sink *sink, const struct perf_event_header *record)
{
	struct trace_sink *trace = to_trace(sink);

	trace->newest = max(trace->newest, sink__task_record_time(sink, record));
	if (trace->file)
		file_sink.task_record(trace->file, record);
	else if (record->type == PERF_RECORD_MMAP2 && sink->target->kind == TARGET_WORKLOAD)
		binaries__note_map(&trace->binaries, (const void *)record);
	/* The printer would show a LOST record as lost samples. The summary reports this loss. */
	if (record->type != PERF_RECORD_LOST)
		send_record(trace, record);
}

static int trace__start(struct sink *sink, struct error *err)
{
	const struct perf_event_header done = { PERF_RECORD_FINISHED_INIT, 0, sizeof(done) };
	struct trace_sink *trace = to_trace(sink);

	send_record(trace, &done);
	writer__end_round(&trace->printer.writer);
	if (printer__wait_until_ready(&trace->printer, err))
		return error__code(err);
	return trace->file ? file_sink.start(trace->file, err) : 0;
}

static int trace__commit(struct sink *sink, struct error *err)
{
	struct trace_sink *trace = to_trace(sink);

	if (sink->target->kind != TARGET_WORKLOAD)
		summary__line(sink, "Tracing");
	return trace->file ? file_sink.commit(trace->file, err) : 0;
}

static size_t trace__room(struct sink *sink, size_t len)
{
	struct sink *file = to_trace(sink)->file;

	return !file ? len : file->full ? 0 : file_sink.room(file, len);
}

static bool has_room(const struct trace_sink *trace)
{
	return writer__backlog(&trace->printer.writer) < BACKLOG_MAX;
}

static void close_gap(struct trace_sink *trace)
{
	if (!trace->gap.samples)
		return;
	synthesize__lost(&trace->own_records, &trace->gap.event->evsel->attr, trace->gap.event->id,
			 trace->gap.samples, trace->newest);
	trace->gap.samples = 0;
}

static void take_sample(struct trace_sink *trace, const struct perf_event_header *sample)
{
	const struct sample_start *start = sink__sample_start(&trace->sink, sample);

	trace->newest = max(trace->newest, start->time);
	/* Printing samples of our own processes would cause more of them, endlessly. */
	if (start->pid == trace->own_pid || start->pid == (u32)trace->printer.pid) {
		trace->own_samples++;
	} else if (has_room(trace) && !trace->gap.samples) {
		writer__add(&trace->printer.writer, sample, sample->size);
	} else {
		trace->gap.event = sink__sample_event(&trace->sink, sample);
		trace->gap.samples++;
		trace->gap.event->evsel->ledger.unprinted++;
		trace->unsent++;
	}
}

static void trace__samples(struct sink *sink, const void *span, size_t len)
{
	struct trace_sink *trace = to_trace(sink);

	if (trace->file)
		file_sink.samples(trace->file, span, len);
	if (trace->cut_off)
		return;
	span__for_each(record, span, len) {
		if (record->type == PERF_RECORD_SAMPLE)
			take_sample(trace, record);
		else
			send_record(trace, record);
	}
}

static bool trace__round(struct sink *sink, int *wait_ms)
{
	struct trace_sink *trace = to_trace(sink);
	struct writer *writer = &trace->printer.writer;

	if (!trace->cut_off) {
		writer__send(writer);
		/*
		 * Wait for half the backlog: one long gap is easier to read than many short ones.
		 */
		if (writer__backlog(writer) < BACKLOG_MAX / 2)
			close_gap(trace);
		if (writer->in_round)
			kernel_maps__add_new(&trace->kernel, &trace->binaries, &trace->own_records);
		writer__end_round(writer);
		*wait_ms =
			min(*wait_ms, writer__backlog(writer) ? BACKLOG_RETRY_MS : LIVE_ROUND_MS);
		trace->cut_off = printer__is_cut_off(&trace->printer);
	}
	if (trace->file)
		return file_sink.round(trace->file, wait_ms) && !sink->full;
	sink->unread = trace->cut_off;
	return !trace->cut_off;
}

static void tell_of_unprinted(const struct trace_sink *trace)
{
	const char *path = trace->sink.opts->file.path;

	if (trace->own_samples)
		pr_notice("%" PRIu64 " sample%s of this trace's own processes went unprinted",
			  trace->own_samples, text__plural(trace->own_samples));
	if (trace->unsent) {
		pr_warning("%" PRIu64 " sample%s came faster than they could be printed",
			   trace->unsent, text__plural(trace->unsent));
		if (path)
			pr_hint("%s has them", path);
		else
			pr_hint("-o FILE keeps them; or keep fewer, with --filter or in the program");
	}
	if (trace->unsent_task_records)
		pr_warning(
			"%" PRIu64
			" records of forks, names and maps came faster than they could be read, so some lines may lack names or have old ones",
			trace->unsent_task_records);
}

static int finish_printing(struct trace_sink *trace, struct error *err)
{
	struct sink *sink = &trace->sink;
	int ret;

	close_gap(trace);
	ret = printer__finish(&trace->printer, sink->command_fd, err);
	if (ret != -EPIPE && (ret || !trace->cut_off))
		return ret;
	pr_notice("standard output was closed, so the rest was not printed%s",
		  sink->unread && sink->target->kind == TARGET_WORKLOAD ?
			  "; the command runs on, untraced" :
			  "");
	return 0;
}

static int trace__finish(struct sink *sink, struct error *err)
{
	struct trace_sink *trace = to_trace(sink);
	struct error later;
	int ret;

	/* Complete the file before waiting for standard output, and report on it afterwards. */
	if (trace->file) {
		trace->file->full |= sink->full;
		ret = file_sink__close(trace->file, err);
		if (ret) {
			finish_printing(trace, &later);
			return ret;
		}
		ret = finish_printing(trace, err);
		ret = file_sink__report(trace->file, ret ? &later : err) ? error__code(err) : ret;
	} else {
		ret = finish_printing(trace, err);
		evlist__for_each(evsel, sink->evlist) {
			evsel->ledger.kept -= evsel->ledger.unprinted;
			evsel->ledger.lost[LOSS_SINK_FULL] += evsel->ledger.unprinted;
		}
		summary__print(sink, NULL, &trace->binaries);
	}
	tell_of_unprinted(trace);
	return ret;
}

static void trace__release(struct sink *sink)
{
	struct trace_sink *trace = to_trace(sink);

	printer__exit(&trace->printer);
	if (trace->file)
		file_sink.release(trace->file);
}

static void trace__exit(struct sink *sink)
{
	struct trace_sink *trace = to_trace(sink);

	kernel_maps__exit(&trace->kernel);
	binaries__exit(&trace->binaries);
	if (trace->file)
		file_sink.exit(trace->file);
	free(trace->file);
}

const struct sink_ops trace_sink = {
	.size = sizeof(struct trace_sink),
	.begin = trace__begin,
	.task_record = trace__task_record,
	.start = trace__start,
	.commit = trace__commit,
	.room = trace__room,
	.samples = trace__samples,
	.round = trace__round,
	.finish = trace__finish,
	.release = trace__release,
	.exit = trace__exit,
};
