/* SPDX-License-Identifier: GPL-2.0-only */
/* Small recordings, which the writer makes in a folder that the test has to itself. */
#ifndef TESTS_UNIT_RECORDING_H
#define TESTS_UNIT_RECORDING_H

#include "tests/unit/unit.h"

#include <stdio.h>
#include <unistd.h>

#include "util/data/reader.h"
#include "util/data/writer.h"

/* The one event of a recording. Its samples have no other fields. */
#define EVENT_FIELDS \
	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN)

struct made_recording {
	char folder[32];
	char path[64];
	u64 config; /* of its software event */
	struct writer writer;
	struct reader *reader;
	struct error err;
};

/* A record of whole words. */
static inline void add_words(struct buf *out, u32 type, const u64 *words, size_t nr)
{
	const struct perf_event_header header = { type, PERF_RECORD_MISC_KERNEL,
						  sizeof(header) + nr * sizeof(u64) };

	buf__add(out, &header, sizeof(header));
	buf__add(out, words, nr * sizeof(u64));
}

#define WORDS(...)    (const u64[]){ __VA_ARGS__ }, sizeof((u64[]){ __VA_ARGS__ }) / sizeof(u64)
#define TID_WORD(tid) ((u64)(tid) << 32 | (tid))

static inline void write_words(struct made_recording *made, u32 type, const u64 *words, size_t nr)
{
	struct buf record = {};

	add_words(&record, type, words, nr);
	writer__add(&made->writer, record.data, record.len);
	buf__exit(&record);
}

static inline void begin_recording(struct made_recording *made, struct writer_opts opts)
{
	struct written_event event = { .attr = { .type = PERF_TYPE_SOFTWARE,
						 .size = sizeof(event.attr),
						 .config = made->config,
						 .sample_type = EVENT_FIELDS,
						 .sample_id_all = 1 },
				       .name = "made" };
	const written_events_t events = { .items = &event, .nr = 1 };
	struct feature_sections sections = {};

	opts.path = made->path;
	assert_int_equal(writer__open(&made->writer, &opts, &made->err), 0);
	assert_int_equal(writer__begin(&made->writer, &events, &sections, &made->err), 0);
	assert_int_equal(data_file__commit(&made->writer.out, &made->err), 0);
	feature_sections__exit(&sections);
}

/* Returns what writer__finish() did, and opens the reader. */
static inline int finish_recording(struct made_recording *made)
{
	struct feature_sections sections = {};
	int ret = writer__finish(&made->writer, &sections, &made->err);
	struct error err;

	feature_sections__exit(&sections);
	assert_int_equal(reader__open(&made->reader, made->path, false, &err), 0);
	return ret;
}

static inline void delete_recording(struct made_recording *made)
{
	reader__close(made->reader);
	made->reader = NULL;
	writer__exit(&made->writer);
	unlink(made->path);
}

static inline int set_up_recording(void **state)
{
	struct made_recording *made = *state = calloc(1, sizeof(*made));

	if (!made)
		return -1;
	snprintf(made->folder, sizeof(made->folder), P_tmpdir "/perf-bpf-unit.XXXXXX");
	if (!mkdtemp(made->folder))
		return -1;
	snprintf(made->path, sizeof(made->path), "%s/perf.data", made->folder);
	return 0;
}

static inline int tear_down_recording(void **state)
{
	struct made_recording *made = *state;
	int ret;

	delete_recording(made);
	ret = rmdir(made->folder);
	free(made);
	return ret;
}

#define recording_test(name) \
	cmocka_unit_test_setup_teardown(name, set_up_recording, tear_down_recording)

#endif
