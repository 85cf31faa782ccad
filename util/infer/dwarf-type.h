/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Makes BTF of a type in DWARF. Clang writes BTF only for what maps, globals and parameters refer
 * to, so a struct that only local variables have is not in the object's.
 */
#ifndef UTIL_INFER_DWARF_TYPE_H
#define UTIL_INFER_DWARF_TYPE_H

#include <bpf/btf.h>

#include "util/base/hash-map.h"
#include "util/sym/die.h"

struct dwarf_types {
	struct btf *btf;     /* that they are added to */
	struct hash_map ids; /* by entry */
};

/* Returns its ID, or a negative errno. Qualifiers are dropped, and all pointers point at void. */
int dwarf_types__add(struct dwarf_types *types, Dwarf_Die *type);

#endif
