/* SPDX-License-Identifier: GPL-2.0-only */
/* Compresses records into PERF_RECORD_COMPRESSED records, which together hold one zstd stream. */
#ifndef UTIL_DATA_COMPRESS_H
#define UTIL_DATA_COMPRESS_H

#include "util/base/buf.h"

#define COMPRESS_LEVEL_MAX 22

struct ZSTD_CCtx_s;

/* Returns NULL when out of memory. */
struct ZSTD_CCtx_s *compressor__new(int level);
void compressor__delete(struct ZSTD_CCtx_s *compressor);

/*
 * Compresses @len bytes of whole records at @data, and appends COMPRESSED records to @out. The
 * stream is flushed, so a reader can decompress all of @data from them. Failure sets @out->failed.
 */
void compressor__pack(struct ZSTD_CCtx_s *compressor, const void *data, size_t len,
		      struct buf *out);
/* Returns the most bytes that compressor__pack() can produce from @len bytes. */
size_t compressor__bound(size_t len);
/* Fills @section with the HEADER_COMPRESSED feature. */
void compressor__describe(struct buf *section, int level, u32 ratio);

#endif
