/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads a perf.data file or pipe. Nothing in it is trusted. Damage that leaves something to read
 * is no error here: the first in the file is kept in @damage, and reading goes on for as long as it
 * can.
 */
#ifndef UTIL_DATA_READER_H
#define UTIL_DATA_READER_H

#include <pthread.h>

#include "util/data/events.h"
#include "util/data/stream.h"

struct reader {
	const char *name; /* for messages */
	int fd;
	bool is_pipe;
	bool unfinished; /* its recorder never completed the header */
	u64 file_size;	 /* 0 if it cannot be known */
	time_t modified;
	struct perf_file_header header;

	struct data_events events; /* at least one, and all of them once the reader is open */
	struct buf features[HEADER_LAST_FEATURE]; /* the sections that something here uses */
	struct perf_file_section feature_places[HEADER_LAST_FEATURE];
	u64 feature_bits; /* all that the file has, up to bit 63 */
	struct tep_handle *tep;

	struct error damage; /* .code is 0 if there is none */
	u64 damage_offset;
	pthread_mutex_t damage_lock;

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

void reader__damaged(struct reader *reader, u64 offset, const char *fmt, ...) __printf(3, 4);

/* For damage that leaves nothing to read. Returns it as an error. */
static inline int reader__give_up(struct reader *reader, u64 offset, const char *what,
				  struct error *err)
{
	reader__damaged(reader, offset, "%s", what);
	*err = reader->damage;
	return error__code(err);
}

static inline bool reader__has_feature(const struct reader *reader, enum perf_feature feature)
{
	return reader->feature_bits & (1ULL << feature);
}

#endif
