/* SPDX-License-Identifier: GPL-2.0-only */
/* The annex with one BPF object as the user gave it. */
#ifndef UTIL_ANNEX_OBJECT_H
#define UTIL_ANNEX_OBJECT_H

#include "util/data/reader.h"

/* An object or a source above this is named, and not stored. */
#define STORED_OBJECT_MAX (16 * MiB)

/* Of one that was read, all lasts until the callback returns. */
struct stored_object {
	const char *name;     /* as -e gave it */
	struct cursor values; /* of --set: each GLOBAL=VALUE, with a NUL after it */
	struct cursor image;  /* the ELF file */
	struct cursor source; /* empty unless it was compiled for the run */
};

typedef int (*stored_object_fn)(const struct stored_object *object, void *arg);

void stored_object__add(const struct stored_object *object, struct buf *annexes);
/* Stops at, and gives, a negative result of @fn. Otherwise gives 0 or -ENOMEM. */
int stored_objects__for_each(struct reader *reader, stored_object_fn fn, void *arg);
/* Writes each object and source to a new file in the folder @dir, which is made if need be. */
int stored_objects__extract(struct reader *reader, const char *dir, struct error *err);

#endif
