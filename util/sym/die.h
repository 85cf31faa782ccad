/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Helpers for DWARF debugging information entries (DIEs). An attribute that a DIE lacks is also
 * looked up through its DW_AT_abstract_origin and DW_AT_specification.
 */
#ifndef UTIL_SYM_DIE_H
#define UTIL_SYM_DIE_H

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "util/base/types.h"

/* Declares @child, which points at each child of @parent in turn. */
// NOLINTBEGIN(bugprone-macro-parentheses): this takes a declarator
#define die__for_each_child(child, parent)                                                   \
	for (Dwarf_Die child##_, *child = dwarf_child(parent, &child##_) ? NULL : &child##_; \
	     child; child = dwarf_siblingof(child, child) ? NULL : child)
// NOLINTEND(bugprone-macro-parentheses)

u64 die__number(Dwarf_Die *die, unsigned int attribute, u64 otherwise);
bool die__follow(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *target);
bool die__is_named(Dwarf_Die *die, const char *name);
/*
 * Returns the abstract origin of @die, which all copies of a function or variable share, or @die
 * itself if it has none.
 */
Dwarf_Die die__origin(Dwarf_Die *die);
/* These two return NULL if @die lacks the attribute. */
const char *die__linkage_name(Dwarf_Die *die);
const char *die__source_file(Dwarf_Die *die);
/* Returns the name of @die with its namespaces and classes, or NULL. The caller frees it. */
char *die__qualified_name(Dwarf_Die *die);

bool die__is_c(Dwarf_Die *die);
bool die__is_cxx(Dwarf_Die *die);

#endif
