/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writes a recording. Call writer__open() and writer__begin(), then writer__add() and
 * writer__end_round() any number of times, then writer__finish() and writer__exit().
 *
 * The writer detects a full disk before the file is harmed. It reserves space in advance, for the
 * records and for the trailer that makes them readable. writer__room() says how much still fits.
 */
#ifndef UTIL_DATA_WRITER_H
#define UTIL_DATA_WRITER_H

#include "util/data/data-file.h"
#include "util/data/trailer.h"

struct writer_opts {
	const char *path;
	int compression; /* the zstd level, or 0 for no compression */
	u64 max_size;	 /* size limit in bytes, not counting the trailer; 0 for none */
};

struct writer {
	struct writer_opts opts;
	struct data_file out;
	struct ZSTD_CCtx_s *compressor;
	struct buf pending; /* small additions, gathered into one write */
	struct buf packed;
	struct buf copy; /* a copy of data that write() could not take in place */
	struct unfinished_file file;
	u64 size;     /* bytes written so far */
	u64 raw_size; /* bytes of records before compression */
	u64 reserved; /* bytes of the file that have been reserved with fallocate() */
	bool in_round;
	bool round_is_held; /* a pipe's reader holds the last round until another round ends */
	bool queues;	    /* what the pipe does not accept at once waits in @queue */
	struct buf queue;
	size_t sent; /* bytes of @queue already written */
	int full;    /* the errno of the failed reservation, or EFBIG at opts.max_size */
	bool at_max_size;
	int failed; /* the errno of a write that failed; nothing is added after it */
};

/* Opens the output at @opts->path. Call writer__exit() even if this fails. */
int writer__open(struct writer *writer, const struct writer_opts *opts, struct error *err);
/*
 * Opens a writer that owns the pipe @fd and never blocks on it. What the pipe does not accept is
 * queued without limit, so the caller must watch writer__backlog().
 */
void writer__open_queued(struct writer *writer, int fd);
int writer__begin(struct writer *writer, const written_events_t *events,
		  struct feature_sections *sections, struct error *err);

/* Returns how many of @len bytes of records fit, given the disk space and opts.max_size. */
size_t writer__room(struct writer *writer, size_t len);
/* Adds @len bytes of @records, which must be whole records. */
void writer__add(struct writer *writer, const void *records, size_t len);
/* Writes out the buffered records. */
void writer__flush(struct writer *writer);
/* Adds a PERF_RECORD_FINISHED_ROUND, which says that every ring buffer was read, and flushes. */
void writer__end_round(struct writer *writer);
/* After writer__open_queued(): writes as much of the queue as the pipe accepts. */
void writer__send(struct writer *writer);

static inline size_t writer__backlog(const struct writer *writer)
{
	return writer->queue.len - writer->sent;
}
/* Ends two rounds, which makes readers release all the records that they hold for sorting. */
void writer__drain_readers(struct writer *writer);

/*
 * Writes @sections, the features known only at the end, and closes the file. If an earlier write
 * failed, returns that error.
 */
int writer__finish(struct writer *writer, struct feature_sections *sections, struct error *err);
/*
 * Finishes a file that is useless unless complete. Unlike writer__finish(), this fails if any of
 * @sections cannot be written. Sets the mtime to @date unless that is 0, and then commits the file.
 */
int writer__finish_whole(struct writer *writer, struct feature_sections *sections, time_t date,
			 struct error *err);
void writer__exit(struct writer *writer);

#endif
