/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * pprof's profile.proto, for any number of recordings. Each table is a set of encoded messages, so
 * that what two recordings have in common is kept once.
 */
#ifndef UTIL_EXPORT_PPROF_H
#define UTIL_EXPORT_PPROF_H

#include "util/analyze/analysis.h"
#include "util/base/text-stream.h"

/* An item of a table. Its key is its message without the ID. */
struct pprof_item {
	u64 id; /* from 1 */
	size_t size;
	u64 value; /* a sample's weight, or where a mapping ends */
};

/* All zeroes is an empty one. */
struct pprof {
	struct hash_map strings, types, mappings, functions, locations, samples;
	u64 start, end;		   /* in nanoseconds since 1970 */
	bool failed;		   /* memory has run out */
	struct pprof_item nothing; /* stands in for an item then */
};

/* Reads the rest of @analysis. @labels are the keys of --label, with commas between them. */
int pprof__add(struct pprof *pprof, struct analysis *analysis, const char *labels, bool inlines,
	       struct error *err);
int pprof__write(struct pprof *pprof, struct text_stream *out, struct error *err);
void pprof__exit(struct pprof *pprof);

#endif
