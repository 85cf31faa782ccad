/* SPDX-License-Identifier: GPL-2.0-only */
/* Matches the FUNC of a probe point against function names: literally, as a glob or demangled. */
#ifndef UTIL_IMAGE_NAME_PATTERN_H
#define UTIL_IMAGE_NAME_PATTERN_H

#include "util/image/image.h"

struct name_pattern {
	char *name;	     /* FUNC without its @VERSION */
	const char *version; /* the symbol version, or NULL */
	char *plain;	     /* @name, normalized for comparison with demangled names */
	char *wildcards;     /* @name for fnmatch(), with the * of a Go receiver escaped */
	char *word;	     /* an identifier that every matching mangled name contains */
	bool glob;
	bool has_params;
	bool in_full; /* compare whole names: FUNC has parameters, a Rust hash or a clone suffix */
};

/* Parses @text into @pattern. Call name_pattern__exit() even if this fails. */
int name_pattern__init(struct name_pattern *pattern, const char *text, struct error *err);
void name_pattern__exit(struct name_pattern *pattern);

/* Returns whether @symbol matches, either as it is, without its clone suffixes, or demangled. */
bool name_pattern__matches(const struct name_pattern *pattern, const char *symbol);

/* Adds a hint to @err with the most similar function names in @image. False if there are none. */
bool name_pattern__suggest(const struct name_pattern *pattern, const struct image *image,
			   struct error *err);

#endif
