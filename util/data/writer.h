/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writes a recording: open, begin, any number of additions and rounds, finish, exit.
 *
 * A full disk is met before it harms the file. Space is reserved ahead of the records, and of the
 * trailer that makes them readable, and writer__room() says how much may still be added.
 */
#ifndef UTIL_DATA_WRITER_H
#define UTIL_DATA_WRITER_H

#include "util/data/data-file.h"
#include "util/data/trailer.h"

struct writer_opts {
	const char *path;
	int compression; /* zstd's level, or 0 */
	u64 max_size;	 /* of all but the trailer, or 0 */
};

struct writer {
	struct writer_opts opts;
	struct data_file out;
	struct ZSTD_CCtx_s *compressor;
	struct buf pending; /* small additions, gathered into one write */
	struct buf packed;
	struct buf copy; /* of what could not be written from where it lay */
	struct unfinished_file file;
	u64 size;     /* written so far */
	u64 raw_size; /* of the records before compression */
	u64 reserved; /* the size that the disk has promised */
	bool in_round;
	bool round_is_held; /* readers let its records go only at the end of the next round */
	bool queues;	    /* what a pipe does not take at once waits in @queue */
	struct buf queue;
	size_t sent; /* of @queue */
	int full; /* the errno that stopped the disk from promising more; EFBIG for max_size too */
	bool at_max_size;
	int failed; /* the errno of a write that failed; nothing is added after it */
};

/* Call writer__exit() whatever the result. */
int writer__open(struct writer *writer, const struct writer_opts *opts, struct error *err);
/* Takes over the pipe @fd, and never waits for it. The caller bounds writer__backlog(). */
void writer__open_queued(struct writer *writer, int fd);
int writer__begin(struct writer *writer, const written_events_t *events,
		  struct feature_sections *sections, struct error *err);

/* How many of @len bytes of records there is room for. */
size_t writer__room(struct writer *writer, size_t len);
/* Adds whole records. */
void writer__add(struct writer *writer, const void *records, size_t len);
/* Hands all so far to the kernel. */
void writer__flush(struct writer *writer);
/* Tells readers that every ring has been read once, and hands all so far to the kernel. */
void writer__end_round(struct writer *writer);
/* Gives the pipe of a writer that queues as much as it takes. */
void writer__send(struct writer *writer);

static inline size_t writer__backlog(const struct writer *writer)
{
	return writer->queue.len - writer->sent;
}
/* Makes readers let go of all the records that they hold to sort. */
void writer__drain_readers(struct writer *writer);

/* Adds the features known only now, and closes the file. An earlier failed write is the error. */
int writer__finish(struct writer *writer, struct feature_sections *sections, struct error *err);
/*
 * For a file that is no use unless it is whole: finishes it with nothing left out, gives it the
 * @date unless that is 0, and only then commits it.
 */
int writer__finish_whole(struct writer *writer, struct feature_sections *sections, time_t date,
			 struct error *err);
void writer__exit(struct writer *writer);

#endif
