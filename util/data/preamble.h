/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds everything that precedes a recording's first record, in file format or pipe format. */
#ifndef UTIL_DATA_PREAMBLE_H
#define UTIL_DATA_PREAMBLE_H

#include "util/data/feature-write.h"

#define EARLY_INDEX_MAGIC 0x3158444946504250ULL /* "PBPFIDX1" */

/*
 * perf's format puts the feature index after the records, so a recorder that is killed never writes
 * it. We therefore store the features known at the start before the records, and this index of them
 * right after the file header. Other readers ignore it.
 */
struct early_index {
	u64 magic;
	u64 features;			     /* a bit for each enum perf_feature */
	struct perf_file_section sections[]; /* one for each bit */
};

/*
 * Builds a file's preamble in @out, and fills @places with the location of each feature section.
 * The header is that of an unfinished file: its data size is 0 and no feature bit is set.
 */
void preamble__for_file(struct buf *out, const written_events_t *events,
			const struct feature_sections *sections,
			struct perf_file_section places[HEADER_LAST_FEATURE]);
/* Builds a pipe's preamble in @out. Returns -E2BIG if an event's IDs do not fit in one record. */
int preamble__for_pipe(struct buf *out, const written_events_t *events,
		       const struct feature_sections *sections);

/* Appends to @out an index of the non-empty sections in @places. Returns their feature bits. */
u64 feature_index__add(struct buf *out, const struct perf_file_section places[HEADER_LAST_FEATURE]);

#endif
