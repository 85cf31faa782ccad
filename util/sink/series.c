// SPDX-License-Identifier: GPL-2.0-only
/*
 * The sink of a run that makes many files: the dumps of --overwrite, and the parts of
 * --switch-output. Samples are put in time order first, so a file ends exactly at its trigger.
 *
 *	drain -> queue -+-> window, if their event overwrites -> (at a cut) -+-> file
 *			+----------------------------------------------------+
 *
 * A cut empties the window into the file, lets samples go straight there for --after, and closes
 * it. If every event overwrites, a file is open only during a cut.
 */
#include <perf/cpumap.h>
#include <unistd.h>

#include "util/base/clock.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/event/attr.h"
#include "util/event/output-evsels.h"
#include "util/sink/build-id-cache.h"
#include "util/sink/file.h"
#include "util/sink/sample-queue.h"
#include "util/sink/series-names.h"
#include "util/sink/summary.h"

/* The window's size without -m: this much for each CPU, up to WINDOW_TOTAL. */
#define WINDOW_PER_CPU	      (4 * MiB)
#define WINDOW_PER_CPU_STACKS (32 * MiB)
#define WINDOW_TOTAL	      (128 * MiB)

/*
 * Rate limits on triggers. After each file, triggers are ignored for STORM_PAUSE_NS. Beyond a burst
 * of STORM_BURST files, they make only one file in each STORM_INTERVAL_NS.
 */
#define STORM_PAUSE_NS	  (100 * NSEC_PER_MSEC)
#define STORM_BURST	  20
#define STORM_INTERVAL_NS (10 * NSEC_PER_SEC)

/* Every sample taken before a given moment has left the queue this many rounds later. */
#define SETTLE_ROUNDS 2
#define SETTLE_MS     10

struct cut {
	const char *cause; /* NULL if no cut is in progress */
	u64 until;	   /* with a trigger: the last sample time that belongs to the cut */
	u64 due;	   /* the same moment or a later one, in CLOCK_MONOTONIC */
	u32 rounds;	   /* rounds since @due */
};

struct series {
	struct file_sink file;
	const struct series_opts *opts;
	struct sample_queue queue;
	struct sample_window window; /* not allocated if no event overwrites */
	bool only_overwrites;
	bool has_triggers;
	struct series_names names;

	u64 routed; /* the time of the last record that left the queue */
	struct cut cut;
	struct cut request; /* from SIGUSR2 or the timer; becomes @cut once it has settled */
	u64 next_switch;    /* when the timer next switches files */
	u64 header_size;    /* the open file's size before any sample */
	size_t past_size;   /* history.past_size after the last pruning */
	u64 paused_until, steady_at; /* sample times, for the trigger rate limits */

	u64 nr_files, nr_failed, nr_passed_over;
	bool over;	      /* the run must end */
	struct error failure; /* the error that ends the run, if any */
};

static struct series *to_series(struct sink *sink)
{
	return container_of(sink, struct series, file.sink);
}

static struct evsel *evsel_of(const struct series *series, const struct perf_event_header *sample)
{
	return sink__sample_event(&series->file.sink, sample)->evsel;
}

/* Returns the timestamp of @record, which is a sample or a LOST, THROTTLE or UNTHROTTLE record. */
static u64 time_of(const struct series *series, const struct perf_event_header *record)
{
	const union perf_event *event = (const void *)record;

	if (record->type == PERF_RECORD_SAMPLE)
		return sink__sample_start(&series->file.sink, record)->time;
	/* The time is the second word of the sample_id, after the pid and tid. */
	if (record->type == PERF_RECORD_LOST)
		return ((const u64 *)(&event->lost + 1))[1];
	if (record->type == PERF_RECORD_THROTTLE || record->type == PERF_RECORD_UNTHROTTLE)
		return event->throttle.time;
	return 0;
}

static void lose(const struct series *series, const struct perf_event_header *record)
{
	if (record->type != PERF_RECORD_SAMPLE)
		return;
	evsel_of(series, record)->ledger.kept--;
	evsel_of(series, record)->ledger.lost[LOSS_SINK_FULL]++;
}

static void write_out(struct series *series, const struct perf_event_header *record)
{
	if (file_sink__fits(&series->file, record->size))
		file_sink.samples(&series->file.sink, record, record->size);
	else
		lose(series, record);
}

static void count_overwritten(const struct series *series, const struct perf_event_header *record)
{
	if (record->type == PERF_RECORD_SAMPLE)
		evsel_of(series, record)->ledger.overwritten++;
}

static void overwrite_oldest(struct series *series)
{
	count_overwritten(series, sample_window__oldest(&series->window));
	sample_window__drop_oldest(&series->window);
}

static void hold(struct series *series, const struct perf_event_header *record)
{
	if (record->size > series->window.size) {
		count_overwritten(series, record);
		return;
	}
	while (!sample_window__add(&series->window, record))
		overwrite_oldest(series);
}

static void empty_window(struct series *series)
{
	for (const struct perf_event_header *record;
	     (record = sample_window__oldest(&series->window));
	     sample_window__drop_oldest(&series->window))
		write_out(series, record);
}

/* Forgets the past tasks and mappings that only samples older than the window needed. */
static void prune_history(struct series *series)
{
	const struct perf_event_header *oldest = sample_window__oldest(&series->window);

	task_history__forget(&series->file.history,
			     oldest ? time_of(series, oldest) : series->routed);
	series->past_size = series->file.history.past_size;
}

/* Past tasks and mappings may use as much memory as the window. Beyond that, old samples go. */
static void bound_history(struct series *series)
{
	const struct task_history *history = &series->file.history;

	if (history->past_size > series->past_size + series->window.size / 8)
		prune_history(series);
	while (series->past_size > series->window.size && sample_window__used(&series->window)) {
		const size_t keep = sample_window__used(&series->window) / 8 * 7;

		while (sample_window__used(&series->window) > keep)
			overwrite_oldest(series);
		prune_history(series);
	}
}

/* Returns whether a retained sample may need the JIT symbols of the exited process @pid. */
static bool may_need_names(void *arg, u32 pid)
{
	const struct series *series = arg;
	const struct perf_event_header *oldest = sample_window__oldest(&series->window);
	u64 since = oldest ? time_of(series, oldest) : series->routed;

	if (series->file.is_open)
		since = min(since, series->file.first_time);
	return task_history__last_sample(&series->file.history, pid) >= max(since, (u64)1);
}

static void note_header_size(struct series *series)
{
	writer__flush(&series->file.writer);
	series->header_size = series->file.writer.size;
}

/* A dump is useless without its newest samples, so it is made only if the whole window fits. */
static int open_dump(struct series *series, struct error *err)
{
	struct file_sink *file = &series->file;
	int ret;

	prune_history(series);
	ret = file_sink__reopen(file, err);
	if (!ret && !file_sink__fits(file, sample_window__used(&series->window) + UINT16_MAX))
		ret = error__sys(err, file->writer.failed ?: file->writer.full, "cannot write %s",
				 file->writer.opts.path);
	if (ret)
		file_sink__discard(file);
	return ret;
}

/* As in perf, the part being written has the plain name, where 'perf bpf repair' finds it. */
static int open_next(struct series *series, struct error *err)
{
	if (file_sink__reopen(&series->file, err) || file_sink.commit(&series->file.sink, err)) {
		file_sink__discard(&series->file);
		return error__code(err);
	}
	note_header_size(series);
	return 0;
}

static void tell_of_file(const struct series *series, const char *path, const char *cause)
{
	const struct file_sink *file = &series->file;
	struct buf line = {};

	buf__printf(&line, "Dump %s: %s, %" PRIu64 " sample%s", path, cause, file->nr_samples,
		    text__plural(file->nr_samples));
	if (file->nr_samples)
		buf__printf(&line, " in %.3f s, from %" PRIu64 ".%06d to %" PRIu64 ".%06d",
			    (double)(file->last_time - file->first_time) / NSEC_PER_SEC,
			    (u64)(file->first_time / NSEC_PER_SEC),
			    (int)(file->first_time % NSEC_PER_SEC / 1000),
			    (u64)(file->last_time / NSEC_PER_SEC),
			    (int)(file->last_time % NSEC_PER_SEC / 1000));
	if (file->nr_lost)
		buf__printf(&line, "; %" PRIu64 " lost", file->nr_lost);
	summary__line(&file->sink, "%s", buf__text(&line));
	buf__exit(&line);
}

static int close_with_timestamp(struct series *series, const char *cause, struct error *err)
{
	struct file_sink *file = &series->file;
	char *path = series_names__next(&series->names, file->writer.out.target);

	if (!path)
		return error__nomem(err);
	if (file_sink__close_as(file, path, err)) {
		free(path);
		return error__code(err);
	}
	tell_of_file(series, path, cause);
	series_names__keep(&series->names, path, series->opts->max_files);
	series->over |= ++series->nr_files == series->opts->max_dumps;
	return 0;
}

/* The flight recorder goes on, since the next dump may find room. */
static void give_up_dump(struct series *series, const char *cause, const struct error *err)
{
	pr_warning("no dump for %s: %s", cause, err->message);
	series->nr_failed++;
	series->file.sink.full = false;
}

static void end_cut(struct series *series)
{
	struct file_sink *file = &series->file;
	const char *cause = series->cut.cause;
	struct error err;
	int ret;

	/* The run is ending, and series__finish() will deal with the file. */
	if (file->sink.full && !series->only_overwrites)
		return;
	series->cut.cause = NULL;
	kernel_maps__update(&file->kernel, &file->binaries, &file->own_records);
	/* Each file reports the losses since the previous one. If this fails, a later file does. */
	event_fds__read(file->sink.fds, &err);
	outputs__settle(file->sink.evlist);
	ret = close_with_timestamp(series, cause, &err);
	if (series->only_overwrites) {
		if (ret)
			give_up_dump(series, cause, &err);
		else if (file->sink.full)
			pr_warning("that dump ends early: %s", strerror(file->writer.full));
		file->sink.full = false;
	} else if (ret || open_next(series, &err)) {
		series->failure = err;
		series->over = true;
	}
}

/* @trigger is the sample that causes the cut, or NULL. The cut lasts for @after nanoseconds. */
static void begin_cut(struct series *series, const char *cause,
		      const struct perf_event_header *trigger, u64 after)
{
	struct error err;

	if (series->only_overwrites && open_dump(series, &err)) {
		give_up_dump(series, cause, &err);
		if (trigger)
			hold(series, trigger);
		return;
	}
	series->cut =
		(struct cut){ .cause = cause,
			      .until = trigger ? time_of(series, trigger) + after : UINT64_MAX,
			      .due = clock__now(CLOCK_MONOTONIC) + after };
	empty_window(series);
	if (trigger)
		write_out(series, trigger);
	if (!after)
		end_cut(series);
}

static bool may_trigger(struct series *series, u64 time)
{
	const u64 steady_at = max(series->steady_at, time);

	if (series->cut.cause || series->over || time < series->paused_until ||
	    steady_at - time > (STORM_BURST - 1) * STORM_INTERVAL_NS)
		return false;
	series->steady_at = steady_at + STORM_INTERVAL_NS;
	series->paused_until = time + series->opts->after + STORM_PAUSE_NS;
	return true;
}

static bool has_reached_size(const struct series *series)
{
	const struct writer *writer = &series->file.writer;
	const u64 size = writer->size + (writer->compressor ? 0 : writer->pending.len);

	return series->opts->size && series->file.nr_samples &&
	       size - series->header_size >= series->opts->size;
}

/* Sends each record, in time order, to the window or the file, and starts and ends cuts. */
static void route(void *arg, const struct perf_event_header *record)
{
	struct series *series = arg;
	const struct evsel *evsel =
		record->type == PERF_RECORD_SAMPLE ? evsel_of(series, record) : NULL;
	const u64 time = time_of(series, record);

	series->routed = time;
	if (series->cut.cause && time > series->cut.until)
		end_cut(series);
	if (!series->cut.cause && !series->over && has_reached_size(series))
		begin_cut(series, "the size", NULL, 0);
	if (evsel && evsel->triggers && may_trigger(series, time)) {
		begin_cut(series, evsel->name, record, series->opts->after);
		return;
	}
	series->nr_passed_over += evsel && evsel->triggers;
	if (!series->cut.cause && (series->only_overwrites || (evsel && evsel->sampling.overwrite)))
		hold(series, record);
	else
		write_out(series, record);
}

static size_t window_size(const struct sink *sink)
{
	const size_t nr_cpus = perf_cpu_map__nr(sink->target->cpus);
	size_t size = WINDOW_PER_CPU;

	if (sink->opts->series.window_size)
		return sink->opts->series.window_size * nr_cpus;
	evlist__for_each(evsel, sink->evlist) {
		if (evsel__recorded_attr(evsel).sample_stack_user)
			size = WINDOW_PER_CPU_STACKS;
	}
	return min(size * nr_cpus, (size_t)WINDOW_TOTAL);
}

/* Opens a file even if none is due yet, so that any error shows before the run starts. */
static int series__begin(struct sink *sink, struct error *err)
{
	struct series *series = to_series(sink);
	bool any = false, all = true;

	series->opts = &sink->opts->series;
	evlist__for_each(evsel, sink->evlist) {
		any |= evsel->sampling.overwrite;
		all &= evsel->sampling.overwrite || evsel__is_software(evsel, PERF_COUNT_SW_DUMMY);
		series->has_triggers |= evsel->triggers;
	}
	series->only_overwrites = any && all;
	if (series->only_overwrites && series->opts->size)
		return error__set(
			err, EINVAL,
			"--switch-output=SIZE would never switch, since every event overwrites");
	if (data_file__is_stream(sink->opts->file.path))
		return error__set(err, EINVAL, "dumps and parts are files, so -o cannot be %s",
				  sink->opts->file.path);
	if (any && sample_window__init(&series->window, window_size(sink)))
		return error__nomem(err);
	series->file.history.keeps_past = series->only_overwrites;
	return file_sink.begin(sink, err);
}

static void series__task_record(struct sink *sink, const struct perf_event_header *record)
{
	struct sample_queue *queue = &to_series(sink)->queue;

	/* Task records count too: readers expect all samples up to a round's newest by the next. */
	queue->latest = max(queue->latest, sink__task_record_time(sink, record));
	file_sink.task_record(sink, record);
}

static int series__start(struct sink *sink, struct error *err)
{
	struct series *series = to_series(sink);

	if (file_sink.start(sink, err))
		return error__code(err);
	note_header_size(series);
	if (series->only_overwrites)
		file_sink__discard(&series->file);
	/* Cache kallsyms now, since copying it later would delay the first dump. */
	build_id_cache__store(&series->file.binaries, series->file.kernel.start);
	return 0;
}

static int series__commit(struct sink *sink, struct error *err)
{
	struct series *series = to_series(sink);

	series->next_switch = clock__now(CLOCK_MONOTONIC) + series->opts->interval;
	if (series->window.data)
		summary__line(sink, "Keeping the newest %.3f MB; kill -USR2 %d dumps them",
			      (double)series->window.size / MiB, getppid());
	return series->only_overwrites ? 0 : file_sink.commit(sink, err);
}

/* Accepts everything. Room in the file is checked when a record leaves the queue. */
static size_t series__room(struct sink *sink __maybe_unused, size_t len)
{
	return len;
}

static void series__samples(struct sink *sink, const void *span, size_t len)
{
	struct series *series = to_series(sink);

	span__for_each(record, span, len) {
		const struct sample_start *start = sink__sample_start(sink, record);

		if (record->type == PERF_RECORD_SAMPLE)
			task_history__note_sample(&series->file.history, start->pid, start->tid,
						  start->time);
		if (sample_queue__add(&series->queue, record, time_of(series, record)))
			lose(series, record);
	}
}

static const char by_signal[] = "SIGUSR2";

/* If a request has not settled yet, the signal shares its cut. */
static void series__signal(struct sink *sink)
{
	struct cut *request = &to_series(sink)->request;

	request->rounds = request->cause == by_signal ? request->rounds : 0;
	request->cause = by_signal;
}

static void wait_until(int *wait_ms, u64 now, u64 due)
{
	*wait_ms = min((u64)*wait_ms, (u64)DIV_ROUND_UP(due - min(now, due), NSEC_PER_MSEC));
}

/* Returns whether all samples up to @cut->due have been routed. */
static bool has_settled(struct cut *cut, u64 now, int *wait_ms)
{
	if (!cut->cause)
		return false;
	wait_until(wait_ms, now, now < cut->due ? cut->due : now + SETTLE_MS * NSEC_PER_MSEC);
	return now >= cut->due && cut->rounds++ >= SETTLE_ROUNDS;
}

static void keep_time(struct series *series, int *wait_ms)
{
	const u64 now = clock__now(CLOCK_MONOTONIC), interval = series->opts->interval;
	const char *cause;

	if (interval && now >= series->next_switch) {
		series->request.cause = series->request.cause ?: "the time";
		series->next_switch += ((now - series->next_switch) / interval + 1) * interval;
	}
	if (interval)
		wait_until(wait_ms, now, series->next_switch);
	if (has_settled(&series->cut, now, wait_ms) ||
	    (series->cut.cause && series->file.sink.full))
		end_cut(series);
	cause = series->request.cause;
	if (series->cut.cause || series->over || !has_settled(&series->request, now, wait_ms))
		return;
	series->request = (struct cut){};
	begin_cut(series, cause, NULL, cause == by_signal ? series->opts->after : 0);
}

static bool series__round(struct sink *sink, int *wait_ms)
{
	struct series *series = to_series(sink);
	struct file_sink *file = &series->file;

	sample_queue__release(&series->queue, false, route, series);
	keep_time(series, wait_ms);
	if (series->has_triggers)
		*wait_ms = min(*wait_ms, LIVE_ROUND_MS);
	kernel_maps__update(&file->kernel, &file->binaries, &file->own_records);
	/* FINISHED_ROUND promises that nothing older follows, but the window's samples will. */
	if (file->is_open && (series->only_overwrites || !series->window.data))
		writer__end_round(&file->writer);
	else if (file->is_open)
		writer__flush(&file->writer);
	if (file_sink__tidy(file)) {
		bound_history(series);
		jit_files__forget(&file->jit, may_need_names, series);
	}
	if (series->only_overwrites)
		return !series->over;
	return !series->over && !sink->full && !file->writer.failed;
}

/* Writes the last file of the run. Any cut in progress must have ended first. */
static int write_last_file(struct series *series, struct error *err)
{
	struct file_sink *file = &series->file;
	int ret = series->only_overwrites ? open_dump(series, err) : 0;

	empty_window(series);
	if (ret || !file->is_open)
		return ret;
	/* As in perf, the last part gets a timestamp too, unless that would exceed --max-dumps. */
	if (!series->window.data && !series->over)
		return close_with_timestamp(series, "the end", err);
	if (file_sink.commit(&file->sink, err) || file_sink__close(&file->sink, err))
		return error__code(err);
	tell_of_file(series, file->sink.opts->file.path, "the end");
	return 0;
}

static int series__finish(struct sink *sink, struct error *err)
{
	struct series *series = to_series(sink);
	struct error later;
	bool at_max_dumps;
	int ret;

	sample_queue__release(&series->queue, true, route, series);
	if (series->cut.cause)
		end_cut(series);
	if (series->request.cause == by_signal && !series->over)
		begin_cut(series, by_signal, NULL, 0);
	at_max_dumps = series->over && !series->failure.code;
	ret = write_last_file(series, err);
	if (series->failure.code) {
		*err = series->failure;
		ret = error__prefix(err, "stopped early");
	}
	sink->full &= !ret;
	if (file_sink__report(sink, ret ? &later : err))
		ret = error__code(err);
	if (series->nr_passed_over)
		summary__line(sink, "%" PRIu64 " more trigger%s made no dump of %s own",
			      series->nr_passed_over, text__plural(series->nr_passed_over),
			      series->nr_passed_over == 1 ? "its" : "their");
	if (at_max_dumps)
		pr_notice("stopped at the --max-dumps of %u", series->opts->max_dumps);
	if (!ret && series->nr_failed)
		ret = error__set(err, EIO, "%" PRIu64 " dump%s could not be written",
				 series->nr_failed, text__plural(series->nr_failed));
	return ret;
}

static void series__release(struct sink *sink)
{
	file_sink.release(sink);
}

static void series__exit(struct sink *sink)
{
	struct series *series = to_series(sink);

	sample_queue__exit(&series->queue);
	sample_window__exit(&series->window);
	series_names__exit(&series->names);
	file_sink.exit(sink);
}

const struct sink_ops series_sink = {
	.size = sizeof(struct series),
	.begin = series__begin,
	.task_record = series__task_record,
	.start = series__start,
	.commit = series__commit,
	.room = series__room,
	.samples = series__samples,
	.signal = series__signal,
	.round = series__round,
	.finish = series__finish,
	.release = series__release,
	.exit = series__exit,
};
