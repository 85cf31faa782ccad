// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/compress.h"

#include <string.h>
#include <zstd.h>

#include "util/data/format.h"

/* Each piece becomes one record, which stays under 64 KiB even if the data does not compress. */
#define PIECE_SIZE (63 * KiB)
/* A record's header, zstd's frame header, and its block headers, with room to spare. */
#define PIECE_OVERHEAD 512

/*
 * The size of the buffer that perf decompresses a record into. perf 7.3 needs a multiple of 4 KiB.
 */
#define UNPACK_BUFFER_SIZE (128 * KiB)

/* perf writes this version, and hotspot reads no other. */
#define FEATURE_VERSION 0
#define FEATURE_ZSTD	1

struct ZSTD_CCtx_s *compressor__new(int level)
{
	ZSTD_CCtx *compressor = ZSTD_createCCtx();

	if (compressor)
		ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, level);
	return compressor;
}

void compressor__delete(struct ZSTD_CCtx_s *compressor)
{
	ZSTD_freeCCtx(compressor);
}

/*
 * Returns the size of the piece that starts at @start. Pieces end between records where they can,
 * so that a file that is cut after any piece is readable. *@next is the first record not yet seen.
 */
static size_t piece_size(const char *records, size_t len, size_t start, size_t *next)
{
	while (*next < len) {
		struct perf_event_header header;

		memcpy(&header, records + *next, sizeof(header));
		if (*next > start && *next + header.size - start > PIECE_SIZE)
			break;
		*next += header.size;
	}
	return min(*next - start, (size_t)PIECE_SIZE);
}

void compressor__pack(struct ZSTD_CCtx_s *compressor, const void *data, size_t len, struct buf *out)
{
	for (size_t done = 0, next = 0; done < len;) {
		struct perf_event_header header = { .type = PERF_RECORD_COMPRESSED };
		ZSTD_inBuffer piece = { (const char *)data + done,
					piece_size(data, len, done, &next), 0 };
		ZSTD_outBuffer record = { .size = piece.size + PIECE_OVERHEAD,
					  .pos = sizeof(header) };

		record.dst = buf__reserve(out, record.size);
		if (!record.dst ||
		    ZSTD_compressStream2(compressor, &record, &piece, ZSTD_e_flush)) {
			out->failed = true;
			return;
		}
		header.size = record.pos;
		memcpy(record.dst, &header, sizeof(header));
		buf__commit(out, record.pos);
		done += piece.size;
	}
}

size_t compressor__bound(size_t len)
{
	/* Any two pieces in a row hold more than PIECE_SIZE. */
	return len + (2 * len / PIECE_SIZE + 1) * PIECE_OVERHEAD;
}

void compressor__describe(struct buf *section, int level, u32 ratio)
{
	buf__add_u32(section, FEATURE_VERSION);
	buf__add_u32(section, FEATURE_ZSTD);
	buf__add_u32(section, level);
	buf__add_u32(section, ratio);
	buf__add_u32(section, UNPACK_BUFFER_SIZE);
}
