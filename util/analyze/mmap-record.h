/* SPDX-License-Identifier: GPL-2.0-only */
/* The fields of a PERF_RECORD_MMAP or MMAP2. */
#ifndef UTIL_ANALYZE_MMAP_RECORD_H
#define UTIL_ANALYZE_MMAP_RECORD_H

#include "util/analyze/maps.h"
#include "util/data/cursor.h"
#include "util/data/format.h"

struct mmap_record {
	s32 pid;
	s32 tid;
	struct map map; /* without a dso */
	struct build_id build_id;
	u64 inode;
	bool executable;
	bool anonymous;
	const char *path;
};

/* @cur stands after @header. A record that is too short fails it. */
void mmap_record__parse(struct mmap_record *record, const struct perf_event_header *header,
			struct cursor *cur);

#endif
