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
	enum {
		CANDIDATE_DECLARED,
		CANDIDATE_POINTED_AT, /* the program uses this very memory as one */
		/* These are never chosen, but can keep another from being: */
		CANDIDATE_UNPLACED, /* a local variable that may be there: DWARF has lost its place
				     */
		CANDIDATE_OPAQUE,   /* a variable that is there, and is no struct */
	} kind;
	u32 id;
	s64 room; /* of an opaque one: its bytes from the address on */
};

typedef VEC(struct candidate) candidates_t;

/* Adds what starts @offset bytes into a variable of the type @id. Both give 0 or -ENOMEM. */
int candidates__add_within(candidates_t *candidates, const struct btf *btf, u32 id, s64 offset);
/* Leaves out one that is there already, or that is neither a struct nor opaque. */
int candidates__add(candidates_t *candidates, const struct btf *btf, struct candidate candidate);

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
