/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads a perf.data file or pipe. Nothing in it is trusted. Damage that leaves something to read
 * is no error here: the first in the file is kept in @input.damage, and reading goes on for as long
 * as it can.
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
	bool unfinished; /* its recorder never completed the header */
	time_t modified;
	struct perf_file_header header;

	struct data_events events; /* at least one, and all of them once the reader is open */
	struct read_features features;
	struct annexes annexes; /* from a pipe that cannot seek, the last come only at its end */

	/* What reader__next() changes, which may be on a thread of its own. */
	struct stream stream;
	const union perf_event *held; /* the first record after a pipe's header */
	bool ended;
	u64 nr_records[PERF_RECORD_HEADER_MAX]; /* by type; at 0, of all types */
};

struct record {
	const union perf_event *data; /* aligned, and header.size long */
	u64 offset;
};

/* "-" is standard input. Unless @force, refuses a file that neither the user nor root owns. */
int reader__open(struct reader **reader, const char *path, bool force, struct error *err);
/* Takes over @fd, also on failure. @name must last as long as the reader. */
int reader__open_fd(struct reader **reader, int fd, const char *name, struct error *err);
void reader__close(struct reader *reader);

/* Gives 1 and the next record in file order, which lasts until the next call; or 0 at the end. */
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

/* For a section that is one string. Gives "" if there is none. */
static inline const char *reader__feature_string(const struct reader *reader,
						 enum perf_feature feature)
{
	struct cursor cur = reader__feature(reader, feature);

	return cursor__string(&cur);
}

#endif
