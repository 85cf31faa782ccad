/* SPDX-License-Identifier: GPL-2.0-only */
/* The structs that start at an address that is sent, and the choice of the one that is meant. */
#ifndef UTIL_INFER_CANDIDATES_H
#define UTIL_INFER_CANDIDATES_H

#include "util/base/buf.h"
#include "util/base/error.h"
#include "util/base/vec.h"
#include "util/btf/btf-type.h"

/* The size of a record whose length is worked out as the program runs. */
#define SIZE_VARIES (-1)

struct candidate {
	u32 id;
	bool pointed_at; /* the program uses this very memory as one, and does not only declare it
			  */
};

typedef VEC(struct candidate) candidates_t;

/* Adds the structs that start @offset bytes into a variable of the type @id. Gives 0 or -ENOMEM. */
int candidates__add_within(candidates_t *candidates, const struct btf *btf, u32 id, s64 offset);
/* Adds the type @id of what a pointer points at, if it is a struct. */
int candidates__add_pointee(candidates_t *candidates, const struct btf *btf, u32 id);

/*
 * Finds the one that a record of @size bytes is. If *@id is not 0, it is that of other records of
 * the map, and must be the same. Gives -ENOENT if there is none, and -ENOTUNIQ if there are
 * several.
 */
int candidates__choose(const candidates_t *candidates, const struct btf *btf, s64 size, u32 *id,
		       struct error *err);

/* Adds "struct NAME" or a typedef's name. */
void candidate__add_name(const struct btf *btf, u32 id, struct buf *out);

#endif
