/* SPDX-License-Identifier: GPL-2.0-only */
/* The global variables of an object that is open and not yet loaded. */
#ifndef UTIL_OBJECT_GLOBALS_H
#define UTIL_OBJECT_GLOBALS_H

#include "util/base/error.h"
#include "util/base/vec.h"

struct bpf_object;

struct global {
	const char *name;
	u32 type; /* in the object's BTF */
	struct bpf_map *map;
	u32 offset, size;
	const void *data; /* its first value */
	bool folded;	  /* const without volatile: the compiler has put its value into the code */
};

typedef VEC(struct global) globals_t;

int globals__list(struct bpf_object *object, globals_t *globals, struct error *err);
/* @path is a global's name, and then any .MEMBER and [INDEX]. */
int globals__set(struct bpf_object *object, const char *path, const char *value, struct error *err);

#endif
