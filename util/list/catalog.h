/* SPDX-License-Identifier: GPL-2.0-only */
/* The catalog that 'perf bpf list' prints: events and probe points, named as -e takes them. */
#ifndef UTIL_LIST_CATALOG_H
#define UTIL_LIST_CATALOG_H

#include "util/base/text-stream.h"
#include "util/fetch/variables.h"
#include "util/image/kernel-image.h"
#include "util/image/user-image.h"

/* Entries are printed in this order. */
enum catalog_kind {
	CATALOG_HARDWARE,
	CATALOG_SOFTWARE,
	CATALOG_CACHE,
	CATALOG_PMU,
	CATALOG_TRACEPOINT,
	CATALOG_MARKER,
	CATALOG_FUNCTION,
	NR_CATALOG_KINDS
};

struct catalog_field {
	const char *name, *type;
	bool unreadable;
};

struct catalog_entry {
	enum catalog_kind kind;
	const char *name;
	bool described; /* the fields are known, even if there are none */
	VEC(struct catalog_field) fields;
	const char *result; /* a function's return type, or NULL */
};

/* A zeroed catalog is empty. Its strings are interned, so they can be compared by pointer. */
struct catalog {
	bool names_only; /* do not read DWARF or tracepoint formats */
	pid_t task;	 /* the process in whose files to look, or 0 */

	VEC(struct catalog_entry) entries;
	struct hash_map strings;
	struct buf scratch;
	bool failed; /* out of memory */

	struct user_images binaries;
	struct running_kernel kernel;
	struct buf traceable; /* available_filter_functions, cached because reading it is slow */
};

/* A search for one kind of probe. @name and a marker's @provider are globs, and never NULL. */
struct catalog_query {
	const char *prefix;   /* the section prefix, such as "uretprobe" */
	const char *file;     /* a file as it will be printed, a module, or NULL */
	const char *provider; /* for USDT markers */
	const char *name;
};

/*
 * Adds an entry whose name @fmt gives. Returns the entry, which is valid until the next one is
 * added, or NULL when out of memory.
 */
struct catalog_entry *catalog__add(struct catalog *catalog, enum catalog_kind kind, const char *fmt,
				   ...) __printf(3, 4);
void catalog__add_field(struct catalog *catalog, struct catalog_entry *entry,
			struct catalog_field field);
/* Gives @entry the parameters and the return type in @scope, if @scope describes a function. */
void catalog__describe(struct catalog *catalog, struct catalog_entry *entry,
		       const struct scope *scope);

/* Sorts the entries, and prints each distinct one as a line of text or of JSON. */
int catalog__print(struct catalog *catalog, bool json, struct text_stream *out, struct error *err);
void catalog__exit(struct catalog *catalog);

/* Each of these adds the entries that match. Finding none is not an error. */
void catalog__add_counters(struct catalog *catalog, enum catalog_kind kind, const char *glob);
int catalog__add_tracepoints(struct catalog *catalog, const char *glob, struct error *err);
int catalog__add_kernel_functions(struct catalog *catalog, const struct catalog_query *query,
				  struct error *err);
int catalog__add_raw_tracepoints(struct catalog *catalog, const struct catalog_query *query,
				 struct error *err);
int catalog__add_functions(struct catalog *catalog, struct user_image *binary,
			   const struct catalog_query *query, struct error *err);
int catalog__add_markers(struct catalog *catalog, struct user_image *binary,
			 const struct catalog_query *query, struct error *err);

#endif
