/* SPDX-License-Identifier: GPL-2.0-only */
/* Packs records into COMPRESSED records, which together hold one zstd stream. */
#ifndef UTIL_DATA_COMPRESS_H
#define UTIL_DATA_COMPRESS_H

#include "util/base/buf.h"

#define COMPRESS_LEVEL_MAX 22

struct ZSTD_CCtx_s;

/* Returns NULL when out of memory. */
struct ZSTD_CCtx_s *compressor__new(int level);
void compressor__delete(struct ZSTD_CCtx_s *compressor);

/* Adds records to @out from which a reader gets all @len bytes back. Failure sets out->failed. */
void compressor__pack(struct ZSTD_CCtx_s *compressor, const void *data, size_t len,
		      struct buf *out);
/* The most that @len bytes can take once packed. */
size_t compressor__bound(size_t len);
/* The COMPRESSED feature. */
void compressor__describe(struct buf *section, int level, u32 ratio);

#endif
