// SPDX-License-Identifier: GPL-2.0-only
#include "util/sink/file.h"

#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/event/attr.h"
#include "util/sink/annexes.h"
#include "util/sink/build-id-cache.h"
#include "util/sink/file-header.h"
#include "util/sink/kernel-maps.h"
#include "util/sink/stat-print.h"
#include "util/sink/summary.h"
#include "util/sym/build-id-store.h"

struct file_sink {
	struct sink sink;
	struct writer writer;
	struct binaries binaries;
	struct kernel_maps kernel;
	struct jit_files jit;
	struct synthesizer own_records; /* which go straight into the file */
	u64 first_time, last_time;	/* of the samples */
	bool has_blocks; /* whose samples have a user address, and kernel frames too */
};

static struct file_sink *to_file(struct sink *sink)
{
	return container_of(sink, struct file_sink, sink);
}

static void write_record(void *arg, const struct perf_event_header *record)
{
	struct file_sink *file = arg;

	if (sink__fits(&file->sink, record->size))
		writer__add(&file->writer, record, record->size);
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
static int file__begin(struct sink *sink, struct error *err)
{
	struct file_sink *file = to_file(sink);

	file->first_time = UINT64_MAX;
	file->has_blocks = evlist__has_kind(sink->evlist, EVSEL_OFF_CPU);
	jit_files__init(&file->jit);
	file->own_records = (struct synthesizer){ write_record, file,
						  sample_id__size(&sink->evlist->tracker.attr) };
	if (writer__open(&file->writer, &sink->opts->file, err) ||
	    file_header__write(sink, &file->writer, err))
		return error__code(err);
	if (binaries__init(&file->binaries, open_cache(sink->opts)))
		return error__nomem(err);
	if (!kernel_maps__are_needed(sink->evlist))
		return 0;
	return kernel_maps__synthesize(&file->kernel, &file->binaries, &file->own_records, err);
}

/* A map is written with the name and the build ID that its binary is known by. */
static void file__task_record(struct sink *sink, const struct perf_event_header *record)
{
	const struct perf_record_mmap2 *map = (const void *)record;
	struct file_sink *file = to_file(sink);
	const struct binary *binary;

	/* Under the tracker's ID, readers would count these as samples. Their sum comes at the end.
	 */
	if (record->type == PERF_RECORD_LOST)
		return;
	if (record->type == PERF_RECORD_FORK && !(record->misc & PERF_RECORD_MISC_FORK_EXEC))
		binaries__note_fork(&file->binaries, (const void *)record);
	if (record->type == PERF_RECORD_MMAP2)
		jit_files__note_map(&file->jit, map);
	binary =
		record->type == PERF_RECORD_MMAP2 ? binaries__note_map(&file->binaries, map) : NULL;
	if (binary)
		synthesize__mmap(&file->own_records, map, binary->name, &binary->id,
				 (const char *)record + record->size - file->own_records.id_size);
	else
		write_record(file, record);
}

static int file__start(struct sink *sink, struct error *err)
{
	const struct perf_event_header done = { PERF_RECORD_FINISHED_INIT, 0, sizeof(done) };
	struct file_sink *file = to_file(sink);
	const char *path = sink->opts->file.path;

	write_record(file, &done);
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

/* The cache gets only the modules that samples touch. @fields follow a sample's header. */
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
		file->first_time = min(file->first_time, start->time);
		file->last_time = max(file->last_time, start->time);
		if (file->kernel.has_modules &&
		    (record->misc != PERF_RECORD_MISC_USER || file->has_blocks))
			note_modules(file, fields, identified);
	}
	writer__add(&file->writer, span, len);
}

static bool file__round(struct sink *sink, int *wait_ms)
{
	struct file_sink *file = to_file(sink);

	kernel_maps__update(&file->kernel, &file->binaries, &file->own_records);
	writer__end_round(&file->writer);
	if (file->writer.out.stream)
		*wait_ms = min(*wait_ms, LIVE_ROUND_MS);
	return !sink->full && !file->writer.failed;
}

/* These go into the room that is kept for the trailer, so a full disk does not stop them. */
static void write_closing_record(void *writer, const struct perf_event_header *record)
{
	writer__add(writer, record, record->size);
}

static int finish_file(struct file_sink *file, struct error *err)
{
	const struct synthesizer closing = { write_closing_record, &file->writer,
					     file->own_records.id_size };
	const u64 untracked = ledger__lost(&file->sink.evlist->tracker.ledger);
	struct feature_sections sections = {};
	int ret;

	kernel_maps__update(&file->kernel, &file->binaries, &closing);
	writer__end_round(&file->writer);
	if (untracked)
		synthesize__lost_tracking(&closing, untracked);
	evlist__for_each(evsel, file->sink.evlist) {
		if (ledger__lost(&evsel->ledger))
			synthesize__lost_samples(&closing, &evsel->attr,
						 event_fds__first(file->sink.fds, evsel)->id,
						 ledger__lost(&evsel->ledger));
	}
	build_id_cache__list(&file->binaries, &sections.of[HEADER_BUILD_ID]);
	if (file->last_time) {
		buf__add_u64(&sections.of[HEADER_SAMPLE_TIME], file->first_time);
		buf__add_u64(&sections.of[HEADER_SAMPLE_TIME], file->last_time);
	}
	binaries__mark_needed(&file->binaries);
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

int file_sink__close(struct sink *sink, struct error *err)
{
	struct file_sink *file = to_file(sink);

	if (finish_file(file, err))
		return error__code(err);
	build_id_cache__store(&file->binaries, file->kernel.start);
	return 0;
}

int file_sink__report(struct sink *sink, struct error *err)
{
	struct file_sink *file = to_file(sink);
	int ret = sink->tables->opts->shown ? print_maps(sink, err) : 0;

	summary__print(sink, &file->writer, &file->binaries);
	if (file->binaries.failed)
		pr_warning("memory ran out, so some build IDs are missing");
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
