/* SPDX-License-Identifier: GPL-2.0-only */
/* Cuts the data part of a file or pipe into records, and unpacks those that zstd has packed. */
#ifndef UTIL_DATA_STREAM_H
#define UTIL_DATA_STREAM_H

#include "util/base/buf.h"
#include "util/base/error.h"
#include "util/data/format.h"

#define WINDOW_SIZE (256 * KiB)

/* Bytes that have been read and not yet used. */
struct window {
	char *data;
	size_t at;
	size_t end;
};

struct stream {
	int fd;
	u64 offset; /* in the file, of the first byte not yet used */
	u64 unread; /* how much more may be read from @fd */
	struct window file;
	char *own; /* what @file is in, unless that is borrowed */
	/*
	 * If set, gives the next WINDOW_SIZE aligned bytes to read into, or NULL when out of
	 * memory. What was read into the last is left as it is, so its records need no copying to
	 * be kept.
	 */
	char *(*borrow)(void *arg);
	void *lender;

	struct ZSTD_DCtx_s *zstd;
	const char *packed; /* what is left of the current compressed record */
	size_t packed_len;
	bool unpacking;
	struct window unpacked;

	u64 record_offset; /* of the record last returned or refused, or the one that packs it */
	u64 *aligned;
};

/* Reads at most @size bytes from where @fd stands, which is @offset in the file. */
int stream__init(struct stream *stream, int fd, u64 offset, u64 size, struct error *err);
void stream__exit(struct stream *stream);

/*
 * Gives 1 and the next record, which is aligned and lasts until the next call, or 0 at the end.
 * -ENODATA means that the input ends within a record, and -EBADMSG that no record starts here.
 */
int stream__next(struct stream *stream, const union perf_event **record, struct error *err);

/* Adds the @size bytes that trail the last record to @buf, or skips them if @buf is NULL. */
int stream__take(struct stream *stream, u64 size, struct buf *buf, struct error *err);

#endif
