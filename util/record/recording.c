// SPDX-License-Identifier: GPL-2.0-only
/* Writes a session's events to a perf.data. */

#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/record/cache.h"
#include "util/record/counts.h"
#include "util/record/describe.h"
#include "util/record/drain.h"
#include "util/record/run-mode.h"
#include "util/record/strays.h"
#include "util/record/summary.h"
#include "util/record/synth-bpf.h"
#include "util/record/synth-tasks.h"
#include "util/sym/build-id-store.h"

struct recording {
	struct session *session;
	struct writer writer;
	struct binaries binaries;
	struct kernel_maps kernel;
	struct emitter emitter;
	struct drain drain;
};

static int open_cache(const struct record_opts *opts)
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

static bool samples_kernel(struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (!evsel->core.attr.exclude_kernel)
			return true;
	}
	return false;
}

/* The tracker runs before /proc is read, so that whatever changes meanwhile is not missed. */
static int record_initial_state(struct recording *rec, struct error *err)
{
	const struct perf_event_header done = { PERF_RECORD_FINISHED_INIT, 0, sizeof(done) };
	struct session *session = rec->session;
	struct evlist *evlist = &session->evlist;

	if (session__track(session, err) ||
	    (samples_kernel(evlist) && kernel_maps__emit(&rec->kernel, &rec->emitter, err)) ||
	    synth__tasks(&rec->emitter, &session->target, evlist->tracker->core.attr.mmap_data,
			 err))
		return error__code(err);
	if (evlist->tracker->core.attr.ksymbol)
		synth__bpf_programs(&rec->emitter);
	emit__record(&rec->emitter, &done);
	writer__end_round(&rec->writer);
	if (rec->writer.failed)
		return error__sys(err, rec->writer.failed, "cannot write %s",
				  rec->writer.opts.path);
	if (rec->emitter.full)
		return error__sys(err, rec->writer.full, "no room in %s for any sample",
				  rec->writer.opts.path);
	strays__warn(&rec->drain);
	return evlist__enable(evlist, false, err);
}

/* The file has a temporary name until it is committed, and is deleted if it never is. */
static int recording__start(void *state, struct session *session, struct error *err)
{
	struct recording *rec = state;
	const struct record_opts *opts = session->opts;
	struct evlist *evlist = &session->evlist;

	rec->session = session;
	rec->binaries.store = -1;
	rec->emitter = (struct emitter){
		.writer = &rec->writer,
		.binaries = &rec->binaries,
		.id_size = emit__id_size(evlist->tracker),
	};
	if (writer__open(&rec->writer, &opts->output, err) ||
	    describe__session(session, &rec->writer, err))
		return error__code(err);
	if (binaries__init(&rec->binaries, open_cache(opts)) ||
	    drain__init(&rec->drain, session, &rec->emitter, &rec->kernel))
		return error__nomem(err);
	return record_initial_state(rec, err);
}

static int recording__commit(void *state, struct error *err)
{
	struct recording *rec = state;

	return data_file__commit(&rec->writer.out, err);
}

static bool recording__drain(void *state, int *wait_ms __maybe_unused)
{
	struct recording *rec = state;

	drain__round(&rec->drain);
	return !rec->emitter.full && !rec->writer.failed;
}

static int finish_file(struct recording *rec, struct error *err)
{
	struct evlist *evlist = &rec->session->evlist;
	struct feature_sections sections = {};
	int ret;

	evlist__for_each(evsel, evlist) {
		if (evsel->totals.lost)
			emit__lost_samples(&rec->emitter, evsel,
					   evlist__first_fd(evlist, evsel)->id);
	}
	cache__list_build_ids(&rec->binaries, &sections.of[HEADER_BUILD_ID]);
	if (rec->drain.last_time) {
		buf__add_u64(&sections.of[HEADER_SAMPLE_TIME], rec->drain.first_time);
		buf__add_u64(&sections.of[HEADER_SAMPLE_TIME], rec->drain.last_time);
	}
	ret = writer__finish(&rec->writer, &sections, err);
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

static int print_maps(struct session *session, struct error *err)
{
	bool piped = data_file__is_stdout(session->opts->output.path);
	int ret = counts__print(NULL, session, piped ? STDERR_FILENO : STDOUT_FILENO, err);

	return ret == -EPIPE ? 0 : ret;
}

static int recording__finish(void *state, struct error *err)
{
	struct recording *rec = state;
	struct session *session = rec->session;
	struct error later;
	int ret;

	session__stop(session);
	drain__round(&rec->drain);
	ret = evlist__read_totals(&session->evlist, err);
	if (finish_file(rec, ret ? &later : err) || ret)
		return error__code(err);
	cache__store(&rec->binaries, rec->kernel.start);
	ret = session->opts->tables.shown ? print_maps(session, err) : 0;
	summary__print(session, &rec->emitter);
	if (rec->binaries.failed)
		pr_warning("memory ran out, so some build IDs are missing");
	return !ret && rec->emitter.full ? explain_early_end(&rec->writer, err) : ret;
}

static void recording__release(void *state)
{
	struct recording *rec = state;

	writer__exit(&rec->writer);
}

static void recording__exit(void *state)
{
	struct recording *rec = state;

	if (!rec->session)
		return;
	drain__exit(&rec->drain);
	kernel_maps__exit(&rec->kernel);
	file__close(&rec->binaries.store);
	binaries__exit(&rec->binaries);
}

const struct run_mode recording_mode = {
	.size = sizeof(struct recording),
	.start = recording__start,
	.commit = recording__commit,
	.drain = recording__drain,
	.finish = recording__finish,
	.release = recording__release,
	.exit = recording__exit,
};
