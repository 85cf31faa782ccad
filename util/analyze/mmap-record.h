/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses PERF_RECORD_MMAP and PERF_RECORD_MMAP2. */
#ifndef UTIL_ANALYZE_MMAP_RECORD_H
#define UTIL_ANALYZE_MMAP_RECORD_H

#include "util/analyze/maps.h"
#include "util/data/cursor.h"
#include "util/data/format.h"

struct mmap_record {
	s32 pid;
	s32 tid;
	struct map map; /* its dso is not set */
	struct build_id build_id;
	u64 inode;
	bool executable;
	bool anonymous;
	const char *path;
};

/* Fills @record from @cur, which points just past @header. Sets @cur->failed on a short record. */
void mmap_record__parse(struct mmap_record *record, const struct perf_event_header *header,
			struct cursor *cur);

#endif
