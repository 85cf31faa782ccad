/* SPDX-License-Identifier: GPL-2.0-only */
/* The FUNC of a probe point, as a test on the names of functions. */
#ifndef UTIL_IMAGE_NAME_PATTERN_H
#define UTIL_IMAGE_NAME_PATTERN_H

#include "util/image/image.h"

struct name_pattern {
	char *name;	     /* without its version */
	const char *version; /* or NULL */
	char *plain;	     /* @name in the form in which demangled names are compared */
	char *word;	     /* an identifier that is in every mangled name that matches */
	bool glob;
	bool has_params;
	bool in_full; /* it has those, or may have a hash of Rust's or a clone's suffix */
};

/* Call name_pattern__exit() whatever the result. */
int name_pattern__init(struct name_pattern *pattern, const char *text, struct error *err);
void name_pattern__exit(struct name_pattern *pattern);

/* @symbol matches as it is, without the suffixes of a clone, or demangled. */
bool name_pattern__matches(const struct name_pattern *pattern, const char *symbol);

/* Gives @err a hint with the functions of @image whose names are nearest, if any is near. */
bool name_pattern__suggest(const struct name_pattern *pattern, const struct image *image,
			   struct error *err);

#endif
