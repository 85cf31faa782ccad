// SPDX-License-Identifier: GPL-2.0-only
/*
 * The input is read, not mapped. read() also works on pipes, and raises no SIGBUS if the file is
 * truncated meanwhile.
 */
#include "util/data/stream.h"

#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

#include "util/data/cursor.h"

#define HEADER_SIZE sizeof(struct perf_event_header)

int stream__init(struct stream *stream, int fd, u64 offset, u64 size, struct error *err)
{
	*stream = (struct stream){ .fd = fd, .offset = offset, .unread = size };
	stream->file.data = stream->own = malloc(WINDOW_SIZE);
	stream->unpacked.data = malloc(WINDOW_SIZE);
	stream->aligned = malloc(UINT16_MAX);
	if (!stream->file.data || !stream->unpacked.data || !stream->aligned)
		return error__nomem(err);
	return 0;
}

void stream__exit(struct stream *stream)
{
	ZSTD_freeDCtx(stream->zstd);
	free(stream->own);
	free(stream->unpacked.data);
	free(stream->aligned);
}

static size_t window__len(const struct window *window)
{
	return window->end - window->at;
}

/* Moves the unconsumed bytes to the start of @data, which becomes the window's memory. */
static void window__slide(struct window *window, char *data)
{
	window->data = memmove(data, window->data + window->at, window__len(window));
	window->end -= window->at;
	window->at = 0;
}

/* Returns 1 if it added bytes to the window, 0 at the end of the input, or a negative errno. */
static int read_more(struct stream *stream, struct error *err)
{
	struct window *window = &stream->file;
	ssize_t len;

	if (WINDOW_SIZE - window->at <= UINT16_MAX) {
		char *next = stream->borrow ? stream->borrow(stream->lender) : window->data;

		if (!next)
			return error__nomem(err);
		window__slide(window, next);
	}
	len = TEMP_FAILURE_RETRY(read(stream->fd, window->data + window->end,
				      min_t(u64, stream->unread, (WINDOW_SIZE - window->end))));
	if (len < 0)
		return error__sys(err, errno, "cannot read");
	window->end += len;
	stream->unread -= len;
	return len > 0;
}

static int unpack_more(struct stream *stream, struct error *err)
{
	ZSTD_inBuffer in = { stream->packed, stream->packed_len, 0 };
	struct window *window = &stream->unpacked;
	ZSTD_outBuffer out;
	size_t ret;

	window__slide(window, window->data);
	out = (ZSTD_outBuffer){ window->data, WINDOW_SIZE, window->end };
	ret = ZSTD_decompressStream(stream->zstd, &out, &in);
	if (ZSTD_isError(ret))
		return error__set(err, EBADMSG, "cannot decompress: %s", ZSTD_getErrorName(ret));
	stream->packed += in.pos;
	stream->packed_len -= in.pos;
	stream->unpacking = stream->packed_len || out.pos == out.size;
	window->end = out.pos;
	return 0;
}

/* All compressed records of a file are one zstd stream, and a record may span two of them. */
static int start_unpacking(struct stream *stream, const struct perf_event_header *header,
			   struct error *err)
{
	struct cursor cur = cursor__new(header + 1, header->size - HEADER_SIZE);

	stream->packed_len = header->type == RECORD_COMPRESSED2 ? cursor__u64(&cur) : cur.left;
	stream->packed = cursor__take(&cur, stream->packed_len);
	if (cur.failed)
		return error__set(err, EBADMSG, "a compressed record is shorter than it says");
	stream->zstd = stream->zstd ?: ZSTD_createDCtx();
	if (!stream->zstd)
		return error__nomem(err);
	stream->unpacking = stream->packed_len;
	return 0;
}

/* Takes the first record of @window. Returns 1, 0 if the record is incomplete, or -EBADMSG. */
static inline int cut_record(struct stream *stream, struct window *window,
			     const union perf_event **record, struct error *err)
{
	const void *start = window->data + window->at;
	struct perf_event_header header;

	if (window__len(window) < HEADER_SIZE)
		return 0;
	memcpy(&header, start, HEADER_SIZE);
	if (header.size < HEADER_SIZE)
		return error__set(err, EBADMSG, "a record of %u bytes", header.size);
	/*
	 * Unknown record types are skipped later, but no real type is 0 or anywhere near this high.
	 */
	if (!header.type || header.type > UINT16_MAX)
		return error__set(err, EBADMSG, "a record of type %#x", header.type);
	if (window__len(window) < header.size)
		return 0;
	*record = window->at % sizeof(u64) ? memcpy(stream->aligned, start, header.size) : start;
	window->at += header.size;
	return 1;
}

static int next_in_file(struct stream *stream, const union perf_event **record, struct error *err)
{
	int ret;

	stream->record_offset = stream->offset;
	if (!window__len(&stream->unpacked))
		stream->boundary = stream->offset;
	while (!(ret = cut_record(stream, &stream->file, record, err))) {
		ret = read_more(stream, err);
		if (!ret && (window__len(&stream->file) || window__len(&stream->unpacked)))
			return error__set(err, ENODATA, "the data ends within a record");
		if (ret <= 0)
			return ret;
	}
	if (ret > 0)
		stream->offset += (*record)->header.size;
	return ret;
}

int stream__next(struct stream *stream, const union perf_event **record, struct error *err)
{
	for (;;) {
		int ret = cut_record(stream, &stream->unpacked, record, err);

		if (ret)
			return ret;
		if (stream->unpacking) {
			ret = unpack_more(stream, err);
		} else {
			ret = next_in_file(stream, record, err);
			if (ret <= 0 || ((*record)->header.type != PERF_RECORD_COMPRESSED &&
					 (*record)->header.type != RECORD_COMPRESSED2))
				return ret;
			ret = start_unpacking(stream, &(*record)->header, err);
		}
		if (ret)
			return ret;
	}
}

int stream__take(struct stream *stream, u64 size, struct buf *buf, struct error *err)
{
	struct window *window = &stream->file;

	if (stream->unpacking)
		return error__set(err, EBADMSG, "a record with trailing data has been compressed");
	while (size) {
		int ret = window__len(window) ? 1 : read_more(stream, err);
		size_t len = min_t(u64, size, window__len(window));

		if (ret <= 0)
			return ret ?: error__set(err, ENODATA, "the data ends within a record");
		if (buf)
			buf__add(buf, window->data + window->at, len);
		window->at += len;
		stream->offset += len;
		size -= len;
	}
	return buf && buf->failed ? error__nomem(err) : 0;
}
