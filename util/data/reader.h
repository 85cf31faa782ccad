/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads a perf.data file or pipe, treating its contents as untrusted. Damage is not an error as
 * long as something is left to read. The reader keeps the earliest damage in @input.damage, and
 * continues as far as it can.
 */
#ifndef UTIL_DATA_READER_H
#define UTIL_DATA_READER_H

#include "util/data/annex.h"
#include "util/data/feature-read.h"
#include "util/data/stream.h"

struct reader {
	const char *name; /* for messages */
	struct data_input input;
	bool is_pipe;
	bool unfinished; /* the recorder never completed the file header */
	time_t modified;
	struct perf_file_header header;

	struct data_events events; /* complete once the reader is open, and never empty */
	struct read_features features;
	struct annexes annexes; /* from a pipe that cannot seek, the closing annexes arrive last */

	/* reader__next() changes the members below, possibly on another thread. */
	struct stream stream;
	const union perf_event *held; /* the first record after a pipe's header */
	bool ended;
	u64 nr_records[PERF_RECORD_HEADER_MAX]; /* counts by record type; index 0 has the total */
};

struct record {
	const union perf_event *data; /* 8-byte aligned, and header.size bytes long */
	u64 offset;
};

/*
 * Opens the recording at @path, where "-" is standard input. Unless @force is set, refuses a file
 * that neither the user nor root owns. Free @reader with reader__close().
 */
int reader__open(struct reader **reader, const char *path, bool force, struct error *err);
/* Opens the recording on @fd, and owns @fd even on failure. @name must outlive the reader. */
int reader__open_fd(struct reader **reader, int fd, const char *name, struct error *err);
void reader__close(struct reader *reader);

/*
 * Fills @record with the next record in file order, which is valid until the next call. Returns 1,
 * or 0 at the end of the recording, or a negative errno.
 */
int reader__next(struct reader *reader, struct record *record, struct error *err);

static inline bool reader__has_feature(const struct reader *reader, enum perf_feature feature)
{
	return read_features__has(&reader->features, feature);
}

static inline struct cursor reader__feature(const struct reader *reader, enum perf_feature feature)
{
	return read_features__cursor(&reader->features, feature);
}

static inline int reader__for_each_annex(struct reader *reader, enum annex_kind kind, annex_fn fn,
					 void *arg)
{
	return annexes__for_each(&reader->annexes, &reader->input, kind, fn, arg);
}

/* Returns the value of a @feature that is a single string, or "" if the recording lacks it. */
static inline const char *reader__feature_string(const struct reader *reader,
						 enum perf_feature feature)
{
	struct cursor cur = reader__feature(reader, feature);

	return cursor__string(&cur);
}

#endif
