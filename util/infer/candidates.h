/* SPDX-License-Identifier: GPL-2.0-only */
/* Collects the struct types that may start at a sent address, and chooses the one that is sent. */
#ifndef UTIL_INFER_CANDIDATES_H
#define UTIL_INFER_CANDIDATES_H

#include "util/base/buf.h"
#include "util/base/error.h"
#include "util/base/vec.h"
#include "util/btf/btf-type.h"

/* The size of a record whose length is computed at run time. */
#define SIZE_VARIES (-1)

struct candidate {
	enum {
		CANDIDATE_DECLARED,
		CANDIDATE_POINTED_AT, /* the program has a pointer of this type to the memory */
		/* The next two kinds are never chosen, but can make the choice ambiguous. */
		CANDIDATE_UNPLACED, /* a local with no DWARF location, so it may be there */
		CANDIDATE_OPAQUE,   /* a variable at the address that is not a struct */
	} kind;
	u32 id;
	s64 room; /* for CANDIDATE_OPAQUE: its bytes from the address to its end */
};

typedef VEC(struct candidate) candidates_t;

/*
 * Adds each struct that starts @offset bytes into a variable of type @id, or an opaque candidate if
 * there is none. Returns 0 or -ENOMEM.
 */
int candidates__add_within(candidates_t *candidates, const struct btf *btf, u32 id, s64 offset);
/*
 * Adds @candidate, unless it is a duplicate or is neither a struct nor opaque. Returns 0 or
 * -ENOMEM.
 */
int candidates__add(candidates_t *candidates, const struct btf *btf, struct candidate candidate);

/*
 * Chooses the type of a record of @size bytes, and stores it in *@id. If *@id is already set, from
 * other records of the same map, the types must match. Returns -ENOENT if no candidate fits, and
 * -ENOTUNIQ if the choice is ambiguous.
 */
int candidates__choose(const candidates_t *candidates, const struct btf *btf, s64 size, u32 *id,
		       struct error *err);

/* Appends the name of the type @id to @out: "struct NAME", or a typedef's name. */
void candidate__add_name(const struct btf *btf, u32 id, struct buf *out);

#endif
