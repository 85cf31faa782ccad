// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/annex.h"

#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

#define BODY_MAX    GiB
#define UNPACK_STEP (256 * KiB)

/*
 * A record carries one piece of a series, of at most PIECE_MAX bytes. Short pieces are padded,
 * because perf 7.3 refuses a PERF_RECORD_HEADER_EVENT_TYPE of less than 80 bytes.
 */
#define PIECE_MAX	 (63 * KiB)
#define PIECE_ROOM_LEAST 48

struct annex_header {
	u64 kind;
	u64 size; /* of the zstd frame that follows */
};

struct annex_record {
	struct perf_event_header header;
	u64 magic;
	u64 size;
	/*
	 * The padded piece follows, then a u64: the total size of the series' records up to and
	 * including this one.
	 */
};

static const char *const titles[NR_ANNEX_KINDS] = {
	[ANNEX_OBJECT] = "a stored object",
	[ANNEX_MAPS] = "a stored map",
	[ANNEX_SYMBOLS] = "a stored table of names",
	[ANNEX_PACKED] = "a stored table of names",
};

void annex__add(struct buf *series, enum annex_kind kind, const struct buf *body)
{
	struct annex_header header = { kind, ZSTD_compressBound(body->len) };
	char *room = buf__reserve(series, sizeof(header) + header.size);
	ZSTD_CCtx *zstd = ZSTD_createCCtx();
	bool done = room && zstd && !body->failed && body->len <= BODY_MAX;

	if (done) {
		ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, 1);
		ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, 1);
		header.size = ZSTD_compress2(zstd, room + sizeof(header), header.size,
					     buf__text(body), body->len);
		done = !ZSTD_isError(header.size);
	}
	if (done) {
		memcpy(room, &header, sizeof(header));
		buf__commit(series, sizeof(header) + header.size);
	}
	series->failed |= !done;
	ZSTD_freeCCtx(zstd);
}

void annex__add_records(struct buf *out, const struct buf *series)
{
	const size_t start = out->len;

	for (size_t at = 0; at < series->len; at += PIECE_MAX) {
		const size_t size = min(series->len - at, (size_t)PIECE_MAX);
		const size_t room = max(round_up(size, sizeof(u64)), (size_t)PIECE_ROOM_LEAST);
		const struct annex_record record = {
			.header = { .type = PERF_RECORD_HEADER_EVENT_TYPE,
				    .size = sizeof(record) + room + sizeof(u64) },
			.magic = ANNEX_MAGIC,
			.size = size,
		};

		buf__add(out, &record, sizeof(record));
		buf__add(out, series->data + at, size);
		buf__add_zeroes(out, room - size);
		buf__add_u64(out, out->len + sizeof(u64) - start);
	}
}

void annex__add_bytes(struct buf *body, const void *data, size_t size)
{
	buf__add_u64(body, size);
	buf__add(body, data, size);
}

struct cursor annex__take_bytes(struct cursor *body)
{
	const u64 size = cursor__u64(body);
	const void *data = cursor__take(body, size);

	return cursor__new(data, data ? size : 0);
}

int annexes__read_file(struct annexes *annexes, struct data_input *input, struct error *err)
{
	struct annex_index index;
	struct buf part = {};
	int ret = 0;

	if (pread(input->fd, &index, sizeof(index), ANNEX_INDEX_OFFSET) != sizeof(index) ||
	    index.magic != ANNEX_MAGIC)
		return 0;
	for (int late = 0; late < 2; late++) {
		const struct perf_file_section place = late ? index.late : index.early;

		if (!place.size)
			continue;
		ret = data_input__read_section(input, place, &part, err);
		annexes->offset = place.offset;
		if (ret)
			break;
		buf__add(&annexes->series, part.data, part.len);
		annexes->late_size = late ? part.len : 0;
	}
	buf__exit(&part);
	if (ret != -ERANGE)
		return ret ?: annexes->series.failed ? error__nomem(err) : 0;
	data_input__damaged(input, input->size,
			    "its stored objects, maps or names lie outside the file");
	return 0;
}

/* Appends a record's piece to the series. @cur starts after the perf_event_header. */
static int take_piece(struct annexes *annexes, struct data_input *input, struct cursor *cur,
		      u64 offset)
{
	struct cursor piece;

	if (cursor__u64(cur) != ANNEX_MAGIC)
		return 0;
	piece = annex__take_bytes(cur);
	if (cur->failed)
		data_input__damaged(input, offset,
				    "a record of stored data is shorter than it says");
	buf__add(&annexes->series, piece.at, piece.left);
	annexes->offset = offset;
	return annexes->series.failed ? -ENOMEM : 0;
}

int annexes__take_record(struct annexes *annexes, struct data_input *input,
			 const struct perf_event_header *record, u64 offset)
{
	struct cursor cur = cursor__new(record + 1, record->size - sizeof(*record));

	return take_piece(annexes, input, &cur, offset);
}

int annexes__read_closing(struct annexes *annexes, struct data_input *input, struct error *err)
{
	struct annex_record first;
	u64 size, at;
	char *piece;
	int ret = 0;

	if (pread(input->fd, &size, sizeof(size), input->size - sizeof(size)) != sizeof(size) ||
	    size > input->size)
		return 0;
	piece = malloc(UINT16_MAX);
	if (!piece)
		return error__nomem(err);
	/* Stop at any other record. The reader will reach it in file order. */
	for (at = input->size - size;
	     !ret && pread(input->fd, &first, sizeof(first), at) == sizeof(first) &&
	     first.header.type == PERF_RECORD_HEADER_EVENT_TYPE && first.magic == ANNEX_MAGIC &&
	     first.header.size >= sizeof(first) &&
	     pread(input->fd, piece, first.header.size, at) == first.header.size;
	     at += first.header.size)
		ret = annexes__take_record(annexes, input, (const void *)piece, at);
	free(piece);
	return ret ? error__nomem(err) : 0;
}

/* Decompresses @frame into @body. Returns -EBADMSG if it is truncated or its checksum is wrong. */
static int unpack(struct cursor frame, struct buf *body)
{
	ZSTD_inBuffer in = { frame.at, frame.left, 0 };
	ZSTD_DCtx *zstd = ZSTD_createDCtx();
	int ret = zstd ? 1 : -ENOMEM;

	buf__truncate(body, 0);
	while (ret > 0) {
		ZSTD_outBuffer out = { buf__reserve(body, UNPACK_STEP), UNPACK_STEP, 0 };
		size_t more;

		if (!out.dst) {
			ret = -ENOMEM;
			break;
		}
		more = ZSTD_decompressStream(zstd, &out, &in);
		buf__commit(body, out.pos);
		if (!more)
			ret = 0;
		else if (ZSTD_isError(more) || out.pos < out.size || body->len > BODY_MAX)
			ret = -EBADMSG;
	}
	ZSTD_freeDCtx(zstd);
	return ret;
}

int annexes__for_each(const struct annexes *annexes, struct data_input *input, enum annex_kind kind,
		      annex_fn fn, void *arg)
{
	struct cursor series = cursor__new(annexes->series.data, annexes->series.len);
	struct buf body = {};
	int ret = 0;

	while (!ret && series.left) {
		const bool wanted = cursor__u64(&series) == kind;
		const struct cursor frame = annex__take_bytes(&series);
		struct cursor cur;

		if (series.failed)
			data_input__damaged(input, annexes->offset,
					    "its stored objects, maps or names are cut short");
		if (series.failed || !wanted)
			continue;
		ret = unpack(frame, &body);
		cur = cursor__new(body.data, body.len);
		ret = ret ?: fn(&cur, arg);
		if (ret == -EBADMSG || cur.failed)
			data_input__damaged(input, annexes->offset, "%s makes no sense",
					    titles[kind]);
		ret = ret == -EBADMSG ? 0 : ret;
	}
	buf__exit(&body);
	return ret;
}

void annexes__copy(const struct annexes *annexes, enum annex_kind kind, struct buf *series)
{
	for (struct cursor cur = cursor__new(annexes->series.data, annexes->series.len);
	     cur.left;) {
		const bool wanted = cursor__u64(&cur) == kind;
		const struct cursor frame = annex__take_bytes(&cur);

		if (wanted && !cur.failed) {
			buf__add_u64(series, kind);
			annex__add_bytes(series, frame.at, frame.left);
		}
	}
}
