// SPDX-License-Identifier: GPL-2.0-only
#include "util/sink/file.h"

#include <unistd.h>

#include "util/base/clock.h"
#include "util/base/file.h"
#include "util/base/log.h"
#include "util/event/attr.h"
#include "util/sink/annexes.h"
#include "util/sink/build-id-cache.h"
#include "util/sink/file-header.h"
#include "util/sink/stat-print.h"
#include "util/sink/summary.h"
#include "util/sym/build-id-store.h"

#define MARKED_ROUND_NS	  (100 * NSEC_PER_MSEC)
#define MARKED_ROUND_SIZE (256 * KiB)

static struct file_sink *to_file(struct sink *sink)
{
	return container_of(sink, struct file_sink, sink);
}

bool file_sink__fits(struct file_sink *file, size_t size)
{
	if (!file->is_open)
		return false;
	file->sink.full = file->sink.full || writer__room(&file->writer, size) < size;
	return !file->sink.full;
}

static void write_record(void *arg, const struct perf_event_header *record)
{
	struct file_sink *file = arg;

	if (file_sink__fits(file, record->size))
		writer__add(&file->writer, record, record->size);
}

/* The argument of keep_map(). @binary is the mapped file, or NULL for any other task record. */
struct new_record {
	struct file_sink *file;
	struct binary *binary;
};

static void keep_map(void *arg, const struct perf_event_header *record)
{
	const struct new_record *new = arg;

	task_history__add(&new->file->history, record, new->binary);
	write_record(new->file, record);
}

static void keep_record(void *file, const struct perf_event_header *record)
{
	keep_map(&(struct new_record){ file, NULL }, record);
}

static int open_cache(const struct sink_opts *opts)
{
	struct error err;
	int store;

	if (opts->no_buildid_cache)
		return -1;
	store = build_id_store__open(&err);
	if (store < 0)
		pr_warning("nothing goes into the build-ID cache: %s", err.message);
	return store;
}

/* The file has a temporary name until it is committed, and is deleted if it never is. */
static int open_file(struct file_sink *file, struct error *err)
{
	file->is_open = file->history.marks_needed = true;
	file->nr_samples = file->last_time = 0;
	file->first_time = UINT64_MAX;
	writer__exit(&file->writer);
	return writer__open(&file->writer, &file->sink.opts->file, err) ?:
		       file_header__write(&file->sink, &file->writer, err);
}

static void end_preamble(struct file_sink *file)
{
	const struct perf_event_header done = { PERF_RECORD_FINISHED_INIT, 0, sizeof(done) };

	write_record(file, &done);
}

int file_sink__reopen(struct file_sink *file, struct error *err)
{
	binaries__start_over(&file->binaries);
	if (open_file(file, err))
		return error__code(err);
	task_history__replay(&file->history, write_record, file);
	end_preamble(file);
	return 0;
}

void file_sink__discard(struct file_sink *file)
{
	file->is_open = file->history.marks_needed = false;
	data_file__close(&file->writer.out);
}

static int file__begin(struct sink *sink, struct error *err)
{
	struct file_sink *file = to_file(sink);

	file->has_blocks = evlist__has_kind(sink->evlist, EVSEL_OFF_CPU);
	jit_files__init(&file->jit);
	file->on_file.program = sink->opts->on_file;
	file->own_records = (struct synthesizer){ keep_record, file,
						  sample_id__size(&sink->evlist->tracker.attr) };
	task_history__init(&file->history, &file->binaries, file->own_records.id_size);
	if (sink->opts->on_file && data_file__is_stream(sink->opts->file.path))
		return error__set(err, EINVAL, "--on-file needs a file, so -o cannot be %s",
				  sink->opts->file.path);
	if (open_file(file, err))
		return error__code(err);
	if (binaries__init(&file->binaries, open_cache(sink->opts)))
		return error__nomem(err);
	if (!kernel_maps__are_needed(sink->evlist))
		return 0;
	return kernel_maps__synthesize(&file->kernel, &file->binaries, &file->own_records, err);
}

/* An MMAP2 record is rewritten with the name and the build ID of its struct binary. */
static void file__task_record(struct sink *sink, const struct perf_event_header *record)
{
	const struct perf_record_mmap2 *map = (const void *)record;
	struct file_sink *file = to_file(sink);
	const size_t id_size = file->own_records.id_size;
	struct binary *binary;

	/*
	 * Readers would count a LOST record with the tracker's ID as lost samples. The total is
	 * written at the end instead.
	 */
	if (record->type == PERF_RECORD_LOST)
		return;
	if (record->type == PERF_RECORD_MMAP2)
		jit_files__note_map(&file->jit, map);
	binary =
		record->type == PERF_RECORD_MMAP2 ? binaries__note_map(&file->binaries, map) : NULL;
	if (binary)
		synthesize__mmap(&(struct synthesizer){ keep_map,
							&(struct new_record){ file, binary },
							id_size },
				 map, binary->name, &binary->id,
				 (const char *)record + record->size - id_size);
	else
		keep_record(file, record);
}

static int file__start(struct sink *sink, struct error *err)
{
	struct file_sink *file = to_file(sink);
	const char *path = sink->opts->file.path;

	end_preamble(file);
	writer__end_round(&file->writer);
	if (file->writer.failed)
		return error__sys(err, file->writer.failed, "cannot write %s", path);
	return sink->full ?
		       error__sys(err, file->writer.full, "no room in %s for any sample", path) :
		       0;
}

static int file__commit(struct sink *sink, struct error *err)
{
	return data_file__commit(&to_file(sink)->writer.out, err);
}

static size_t file__room(struct sink *sink, size_t len)
{
	return writer__room(&to_file(sink)->writer, len);
}

/* Marks the kernel modules that a sample is in, to be cached. @fields follow its header. */
static void note_modules(struct file_sink *file, const u64 *fields, bool identified)
{
	const struct event_fd *event = identified ? event_fds__by_id(file->sink.fds, fields[0]) :
						    file->sink.fds->all.items;
	const u64 type = event->evsel->attr.sample_type;

	kernel_maps__note_ips(&file->kernel, &fields[identified], 1);
	if ((type & PERF_SAMPLE_CALLCHAIN) && evsel__records_callchain(event->evsel)) {
		const u64 *chain = fields + __builtin_popcountll(type & SAMPLE_LEADING_FIELDS);

		kernel_maps__note_ips(&file->kernel, chain + 1, chain[0]);
	}
}

static void file__samples(struct sink *sink, const void *span, size_t len)
{
	const bool identified = sink->evlist->tracker.attr.sample_type & PERF_SAMPLE_IDENTIFIER;
	struct file_sink *file = to_file(sink);

	for (size_t at = 0; at < len;) {
		const struct perf_event_header *record = (const void *)((const char *)span + at);
		const u64 *fields = (const u64 *)(record + 1);
		const struct sample_start *start = (const void *)(fields + identified);

		at += record->size;
		if (record->type != PERF_RECORD_SAMPLE)
			continue;
		binaries__note_sample(&file->binaries, start->pid);
		task_history__note_sample(&file->history, start->pid, start->tid, start->time);
		file->nr_samples++;
		file->first_time = min(file->first_time, start->time);
		file->last_time = max(file->last_time, start->time);
		if (file->kernel.has_modules &&
		    (record->misc != PERF_RECORD_MISC_USER || file->has_blocks))
			note_modules(file, fields, identified);
	}
	writer__add(&file->writer, span, len);
}

bool file_sink__tidy(struct file_sink *file)
{
	if (!task_history__end_round(&file->history))
		return false;
	on_file__reap(&file->on_file);
	if (!file->is_open)
		binaries__forget_unused(&file->binaries);
	return true;
}

/*
 * A reader can sort a record that is one marked round late. A stalled CPU can delay a record by
 * milliseconds, so in a file short rounds are marked as one, unless the reader would hold too much.
 */
static void mark_round(struct file_sink *file)
{
	const u64 now = clock__now(CLOCK_MONOTONIC);

	if (!file->writer.out.stream && now - file->marked_time < MARKED_ROUND_NS &&
	    file->writer.raw_size - file->marked_size < MARKED_ROUND_SIZE) {
		writer__flush(&file->writer);
		return;
	}
	writer__end_round(&file->writer);
	file->marked_time = now;
	file->marked_size = file->writer.raw_size;
}

static bool file__round(struct sink *sink, int *wait_ms)
{
	struct file_sink *file = to_file(sink);

	kernel_maps__update(&file->kernel, &file->binaries, &file->own_records);
	mark_round(file);
	file_sink__tidy(file);
	if (file->writer.out.stream)
		*wait_ms = min(*wait_ms, LIVE_ROUND_MS);
	return !sink->full && !file->writer.failed;
}

/* Closing records use the space reserved for the trailer, so a full disk does not stop them. */
static void write_closing_record(void *writer, const struct perf_event_header *record)
{
	writer__add(writer, record, record->size);
}

/* Returns the losses that no earlier file has reported, so that each is in exactly one file. */
static u64 take_new_losses(struct ledger *ledger)
{
	const u64 before = ledger->lost_in_files;

	ledger->lost_in_files = max(before, ledger__lost(ledger));
	return ledger->lost_in_files - before;
}

static int finish_file(struct file_sink *file, struct error *err)
{
	const struct synthesizer closing = { write_closing_record, &file->writer,
					     file->own_records.id_size };
	const u64 untracked = take_new_losses(&file->sink.evlist->tracker.ledger);
	struct feature_sections sections = {};
	int ret;

	kernel_maps__update(&file->kernel, &file->binaries, &closing);
	writer__end_round(&file->writer);
	if (untracked)
		synthesize__lost_tracking(&closing, untracked);
	file->nr_lost = 0;
	evlist__for_each(evsel, file->sink.evlist) {
		const u64 lost = take_new_losses(&evsel->ledger);

		file->nr_lost += lost;
		if (lost)
			synthesize__lost_samples(&closing, &evsel->attr,
						 event_fds__first(file->sink.fds, evsel)->id, lost);
	}
	build_id_cache__list(&file->binaries, &sections.of[HEADER_BUILD_ID]);
	if (file->last_time) {
		buf__add_u64(&sections.of[HEADER_SAMPLE_TIME], file->first_time);
		buf__add_u64(&sections.of[HEADER_SAMPLE_TIME], file->last_time);
	}
	task_history__mark_needed(&file->history, file->first_time);
	file->is_open = file->history.marks_needed = false;
	annexes__add_late(&sections.annexes, file->sink.objects, &file->jit, &file->binaries,
			  &file->kernel);
	ret = writer__finish(&file->writer, &sections, err);
	feature_sections__exit(&sections);
	return ret;
}

/* Reaching --max-size is an end that the user asked for. Any other lack of room is a failure. */
static int explain_early_end(const struct writer *writer, struct error *err)
{
	if (writer->at_max_size) {
		pr_notice("stopped at the --max-size of %" PRIu64 " bytes", writer->opts.max_size);
		return 0;
	}
	error__sys(err, writer->full, "stopped early: %s can grow no more", writer->opts.path);
	return error__hint(err, "it is whole, and holds the samples up to then");
}

static int print_maps(struct sink *sink, struct error *err)
{
	bool piped = data_file__is_stdout(sink->opts->file.path);
	int ret = stat__print(NULL, sink->tables, piped ? STDERR_FILENO : STDOUT_FILENO, err);

	return ret == -EPIPE ? 0 : ret;
}

/* Fill the cache first, because the --on-file program may pack the file from it. */
static void hand_over(struct file_sink *file, const char *path)
{
	build_id_cache__store(&file->binaries, file->kernel.start);
	on_file__run(&file->on_file, path);
}

int file_sink__close(struct sink *sink, struct error *err)
{
	if (finish_file(to_file(sink), err))
		return error__code(err);
	hand_over(to_file(sink), sink->opts->file.path);
	return 0;
}

int file_sink__close_as(struct file_sink *file, const char *path, struct error *err)
{
	file->writer.out.final = path;
	if (finish_file(file, err)) {
		file->writer.out.final = NULL;
		file_sink__discard(file);
		return error__code(err);
	}
	hand_over(file, path);
	return 0;
}

int file_sink__report(struct sink *sink, struct error *err)
{
	struct file_sink *file = to_file(sink);
	int ret = sink->tables->opts->shown ? print_maps(sink, err) : 0;

	/* A series has already printed a line for each file. */
	summary__print(sink, sink->ops == &file_sink ? &file->writer : NULL, &file->binaries);
	if (file->binaries.failed || file->history.failed)
		pr_warning("memory ran out, so some build IDs or maps are missing");
	return !ret && sink->full ? explain_early_end(&file->writer, err) : ret;
}

static int file__finish(struct sink *sink, struct error *err)
{
	return file_sink__close(sink, err) ?: file_sink__report(sink, err);
}

static void file__release(struct sink *sink)
{
	writer__exit(&to_file(sink)->writer);
}

static void file__exit(struct sink *sink)
{
	struct file_sink *file = to_file(sink);

	on_file__exit(&file->on_file);
	task_history__exit(&file->history);
	kernel_maps__exit(&file->kernel);
	jit_files__exit(&file->jit);
	if (file->binaries.sampled)
		file__close(&file->binaries.store);
	binaries__exit(&file->binaries);
}

const struct sink_ops file_sink = {
	.size = sizeof(struct file_sink),
	.begin = file__begin,
	.task_record = file__task_record,
	.start = file__start,
	.commit = file__commit,
	.room = file__room,
	.samples = file__samples,
	.round = file__round,
	.finish = file__finish,
	.release = file__release,
	.exit = file__exit,
};
