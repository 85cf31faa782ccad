/* SPDX-License-Identifier: GPL-2.0-only */
/* Lists and sets the global variables of an object that is open but not yet loaded. */
#ifndef UTIL_OBJECT_GLOBALS_H
#define UTIL_OBJECT_GLOBALS_H

#include "util/base/error.h"
#include "util/base/vec.h"

struct bpf_object;

struct global {
	const char *name;
	u32 type; /* type ID in the object's BTF */
	struct bpf_map *map;
	u32 offset, size;
	const void *data; /* the initial value */
	bool folded;	  /* const but not volatile, so the compiler has inlined its value */
};

typedef VEC(struct global) globals_t;

/* Appends the globals of @object to @globals. The caller frees the list with vec__exit(). */
int globals__list(struct bpf_object *object, globals_t *globals, struct error *err);
/*
 * Sets an initial value from the text @value. @path is NAME, followed by any .MEMBER and [INDEX].
 */
int globals__set(struct bpf_object *object, const char *path, const char *value, struct error *err);

#endif
