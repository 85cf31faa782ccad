/* SPDX-License-Identifier: GPL-2.0-only */
/* Splits the data section of a file or pipe into records, and decompresses zstd records. */
#ifndef UTIL_DATA_STREAM_H
#define UTIL_DATA_STREAM_H

#include "util/base/buf.h"
#include "util/base/error.h"
#include "util/data/format.h"

#define WINDOW_SIZE (256 * KiB)

/* A buffer in which the bytes from @at to @end have been read but not yet consumed. */
struct window {
	char *data;
	size_t at;
	size_t end;
};

struct stream {
	int fd;
	u64 offset; /* file offset of the first byte not yet consumed */
	u64 unread; /* how many more bytes may be read from @fd */
	struct window file;
	char *own; /* the memory of @file, unless that comes from @borrow */
	/*
	 * Optional. Called with @lender, it returns the next aligned buffer of WINDOW_SIZE bytes to
	 * read into, or NULL when out of memory. The stream leaves the previous buffer intact, so
	 * the lender can keep its records without copying them.
	 */
	char *(*borrow)(void *arg);
	void *lender;

	struct ZSTD_DCtx_s *zstd;
	const char *packed; /* what is left of the current compressed record */
	size_t packed_len;
	bool unpacking;
	struct window unpacked;

	/*
	 * File offset of the record last returned or refused, or of the compressed record around
	 * it.
	 */
	u64 record_offset;
	/* The last file offset so far at which the data could be cut without splitting a record. */
	u64 boundary;
	u64 *aligned;
};

/* Prepares to read at most @size bytes from @fd, whose current position is @offset. */
int stream__init(struct stream *stream, int fd, u64 offset, u64 size, struct error *err);
void stream__exit(struct stream *stream);

/*
 * Sets @record to the next record, which is aligned and valid until the next call. Returns 1, or 0
 * at the end, or a negative errno: -ENODATA if the input ends within a record, and -EBADMSG if no
 * valid record starts here.
 */
int stream__next(struct stream *stream, const union perf_event **record, struct error *err);

/* Appends the @size bytes that follow the last record to @buf, or skips them if @buf is NULL. */
int stream__take(struct stream *stream, u64 size, struct buf *buf, struct error *err);

#endif
