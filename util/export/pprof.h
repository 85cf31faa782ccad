/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Exports pprof's profile.proto, merging any number of recordings. Each table is a set of encoded
 * messages, so an entry that two recordings share is stored once.
 */
#ifndef UTIL_EXPORT_PPROF_H
#define UTIL_EXPORT_PPROF_H

#include "util/analyze/analysis.h"
#include "util/base/text-stream.h"

/* An entry in a table. Its hash key is its encoded message, without the ID field. */
struct pprof_item {
	u64 id; /* starts at 1 */
	size_t size;
	u64 value; /* a sample's weight, or a mapping's end address */
};

/* A zeroed struct is an empty profile. */
struct pprof {
	struct hash_map strings, types, mappings, functions, locations, samples;
	u64 start, end;		   /* in nanoseconds since 1970 */
	bool failed;		   /* memory has run out */
	struct pprof_item nothing; /* a dummy, returned when an item cannot be allocated */
};

/*
 * Adds the remaining samples of @analysis to @pprof. @labels is the comma-separated list of --label
 * keys, or NULL. With @inlines, locations include inlined functions.
 */
int pprof__add(struct pprof *pprof, struct analysis *analysis, const char *labels, bool inlines,
	       struct error *err);
int pprof__write(struct pprof *pprof, struct text_stream *out, struct error *err);
void pprof__exit(struct pprof *pprof);

#endif
