/* SPDX-License-Identifier: GPL-2.0-only */
/* An image's DWARF, with a list of all instances of its functions, inlined or not. */
#ifndef UTIL_IMAGE_DEBUGINFO_H
#define UTIL_IMAGE_DEBUGINFO_H

#include <elfutils/libdwfl.h>

#include "util/base/error.h"
#include "util/base/vec.h"
#include "util/sym/dwarf-file.h"

/* One copy of a function: its out-of-line code, or one place where it was inlined. */
struct instance {
	Dwarf_Die die;
	u64 entry; /* entry address, with the debuginfo's bias added */
	u32 depth; /* inlining depth, or 0; an inlined instance is listed after its caller */
};

struct debuginfo {
	const char *title; /* the image's name, for warnings */
	Dwarf *dwarf;
	Dwfl *dwfl;	   /* for a module only; it then owns @dwarf */
	Dwarf_CFI *eh_cfi; /* from .eh_frame, or NULL */
	u64 bias;	   /* added to a DWARF address to get the image's address */
	bool listed;
	VEC(struct instance) instances;
};

/*
 * Opens the DWARF in @elf. @code is the file that has .eh_frame, or NULL. Returns NULL if there is
 * no DWARF. Free the result with debuginfo__delete().
 */
struct debuginfo *debuginfo__new(Elf *elf, Elf *code, u64 bias, const char *title);
/* Like debuginfo__new(), but relocates the DWARF in @fd to where the module @name is loaded. */
struct debuginfo *debuginfo__new_module(int fd, const char *name, u64 start, u64 size);
void debuginfo__delete(struct debuginfo *info);

/* Fills in info->instances on the first call. Call this before any of the functions below. */
int debuginfo__list(struct debuginfo *info, struct error *err);
/* Returns the out-of-line function whose code contains @addr, or NULL. */
struct instance *debuginfo__function_at(struct debuginfo *info, u64 addr);
/* Returns the instance that is inlined directly into @outer and contains @addr, or NULL. */
struct instance *debuginfo__inlined_at(struct debuginfo *info, struct instance *outer, u64 addr);

/* Returns the instance that @instance was inlined into. */
struct instance *instance__caller(struct instance *instance);
/* Returns the out-of-line function that contains @instance, or @instance if it is not inlined. */
struct instance *instance__host(struct instance *instance);

/* Iterates over the compilation units. Declares the cursor @unit; unit.die is the unit's DIE. */
#define debuginfo__for_each_unit(unit, info) \
	for (struct unit_cursor unit = {}; dwarf_file__next_unit((info)->dwarf, &(unit));)

#endif
