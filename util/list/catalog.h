/* SPDX-License-Identifier: GPL-2.0-only */
/* Things that can be probed, each under the name that -e takes. */
#ifndef UTIL_LIST_CATALOG_H
#define UTIL_LIST_CATALOG_H

#include "util/base/text-stream.h"
#include "util/fetch/variables.h"
#include "util/image/kernel-image.h"
#include "util/image/user-image.h"

/* In the order that they are printed. */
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
	bool described; /* its fields are known, even if there are none */
	VEC(struct catalog_field) fields;
	const char *result; /* a function's type, or NULL */
};

/* All zeroes is an empty one. Its strings are interned, so equal ones are the same pointer. */
struct catalog {
	bool names_only; /* so neither DWARF nor formats are read */
	pid_t task;	 /* whose files are meant, or 0 */

	VEC(struct catalog_entry) entries;
	struct hash_map strings;
	struct buf scratch;
	bool failed; /* memory has run out */

	struct user_images binaries;
	struct running_kernel kernel;
	struct buf traceable; /* available_filter_functions, which takes the kernel long to make */
};

/* What is asked for of one kind of probe. The globs are never NULL. */
struct catalog_query {
	const char *prefix;   /* of the names, such as "uretprobe" */
	const char *file;     /* as it is to be spelt; or a module; or NULL */
	const char *provider; /* of a marker */
	const char *name;
};

/* Returns an entry that lasts until the next is added, or NULL when out of memory. */
struct catalog_entry *catalog__add(struct catalog *catalog, enum catalog_kind kind, const char *fmt,
				   ...) __printf(3, 4);
void catalog__add_field(struct catalog *catalog, struct catalog_entry *entry,
			struct catalog_field field);
/* Gives @entry the parameters and the result of @scope, if that describes a function. */
void catalog__describe(struct catalog *catalog, struct catalog_entry *entry,
		       const struct scope *scope);

/* Sorts the entries, and prints each different one as a line of text or of JSON. */
int catalog__print(struct catalog *catalog, bool json, struct text_stream *out, struct error *err);
void catalog__exit(struct catalog *catalog);

/* Each adds what matches. To find nothing is no error. */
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
