/* SPDX-License-Identifier: GPL-2.0-only */
/* The annex that stores one BPF object in a recording, as the user gave it. */
#ifndef UTIL_ANNEX_OBJECT_H
#define UTIL_ANNEX_OBJECT_H

#include "util/data/reader.h"

/* An object or source file larger than this is not stored. The recording keeps only its name. */
#define STORED_OBJECT_MAX (16 * MiB)

/*
 * In an object that was read from a recording, the pointers are valid until the callback returns.
 */
struct stored_object {
	const char *name;     /* as given to -e */
	struct cursor values; /* the --set values, each as GLOBAL=VALUE and a NUL */
	struct cursor image;  /* the ELF file */
	struct cursor source; /* empty unless the object was compiled for the run */
};

typedef int (*stored_object_fn)(const struct stored_object *object, void *arg);

void stored_object__add(const struct stored_object *object, struct buf *annexes);
/*
 * Calls @fn for each object in @reader. Stops when @fn returns a negative value, and returns that.
 * Otherwise returns 0 or -ENOMEM.
 */
int stored_objects__for_each(struct reader *reader, stored_object_fn fn, void *arg);
/* Writes each object and source to a new file in @dir, and creates @dir if needed. */
int stored_objects__extract(struct reader *reader, const char *dir, struct error *err);

#endif
