/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds the struct that an object's programs send to a map. This needs no kernel, and does not
 * trust the object.
 *
 * flow.h finds the address and the size of each record. BTF has the types of globals and of maps'
 * values. DWARF has those of the variables on the stack, and of the pointers to memory that has no
 * type of its own. Nothing is guessed: every record of the map must turn out to be the same struct.
 */
#ifndef UTIL_INFER_SENT_TYPE_H
#define UTIL_INFER_SENT_TYPE_H

#include "util/base/buf.h"
#include "util/base/error.h"

struct btf;

struct sent_type {
	struct btf *btf; /* the object's, and what has been added from DWARF */
	u32 id;
	struct buf name; /* such as "struct event" */
};

/*
 * @image is the object's ELF. An error says why there is no one struct. Call sent_type__exit()
 * whatever the result.
 */
int sent_type__find(struct sent_type *type, const struct buf *image, const char *map,
		    struct error *err);
void sent_type__exit(struct sent_type *type);

#endif
