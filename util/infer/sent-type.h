/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Infers the struct that an object's programs send to a map. This needs no kernel, and treats the
 * object as untrusted input.
 *
 * flow.h finds the address and the size of each record. BTF gives the types of globals and of map
 * values. DWARF gives the types of stack variables, and of pointers into untyped memory. Nothing is
 * guessed: all records of the map must resolve to the same struct.
 */
#ifndef UTIL_INFER_SENT_TYPE_H
#define UTIL_INFER_SENT_TYPE_H

#include "util/base/buf.h"
#include "util/base/error.h"

struct btf;

struct sent_type {
	struct btf *btf; /* the object's BTF, plus the types converted from DWARF */
	u32 id;
	struct buf name; /* such as "struct event" */
};

/*
 * Infers the type of the records sent to @map. @image holds the object's ELF file. On failure, @err
 * says why no single struct was found. Call sent_type__exit() even if this fails.
 */
int sent_type__find(struct sent_type *type, const struct buf *image, const char *map,
		    struct error *err);
void sent_type__exit(struct sent_type *type);

#endif
