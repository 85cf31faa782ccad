/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Converts a DWARF type to BTF. Clang emits BTF only for the types that maps, globals and
 * parameters refer to, so a struct that only local variables use is missing from the object's BTF.
 */
#ifndef UTIL_INFER_DWARF_TYPE_H
#define UTIL_INFER_DWARF_TYPE_H

#include <bpf/btf.h>

#include "util/base/hash-map.h"
#include "util/sym/die.h"

struct dwarf_types {
	struct btf *btf;     /* converted types are added to this */
	struct hash_map ids; /* DIE address -> BTF type ID */
};

/*
 * Converts @type. Returns its BTF type ID, or a negative errno. Qualifiers are dropped, and every
 * pointer becomes a void pointer.
 */
int dwarf_types__add(struct dwarf_types *types, Dwarf_Die *type);

#endif
