/* SPDX-License-Identifier: GPL-2.0-only */
/* All that comes before a recording's first record, for a file and for a pipe. */
#ifndef UTIL_DATA_PREAMBLE_H
#define UTIL_DATA_PREAMBLE_H

#include "util/data/feature-write.h"

#define EARLY_INDEX_MAGIC 0x3158444946504250ULL /* "PBPFIDX1" */

/*
 * The format puts the index of features after the records, where a recorder that is killed never
 * writes it. So the features known at the start lie ahead of the records, and this index of them
 * lies right after the file's header. Other readers pass over it.
 */
struct early_index {
	u64 magic;
	u64 features;			     /* a bit for each enum perf_feature */
	struct perf_file_section sections[]; /* one for each bit */
};

/*
 * Fills @out, and @places with where each section lies. Its header is that of an unfinished file,
 * with no data and no features.
 */
void preamble__for_file(struct buf *out, const written_events_t *events,
			const struct feature_sections *sections,
			struct perf_file_section places[HEADER_LAST_FEATURE]);
/* Gives -E2BIG if an event has more IDs than one record can hold. */
int preamble__for_pipe(struct buf *out, const written_events_t *events,
		       const struct feature_sections *sections);

/* Adds an index of the sections in @places that have a size, and returns their bits. */
u64 feature_index__add(struct buf *out, const struct perf_file_section places[HEADER_LAST_FEATURE]);

#endif
