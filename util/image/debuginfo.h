/* SPDX-License-Identifier: GPL-2.0-only */
/* An image's DWARF, with a list of every copy of every function in it. */
#ifndef UTIL_IMAGE_DEBUGINFO_H
#define UTIL_IMAGE_DEBUGINFO_H

#include <elfutils/libdwfl.h>

#include "util/base/error.h"
#include "util/base/vec.h"
#include "util/sym/dwarf-file.h"

/* A function's own code, or one place where it was inlined. */
struct instance {
	Dwarf_Die die;
	u64 entry; /* the image's address */
	u32 depth; /* 0 unless it is inlined; it then follows the instance that holds it */
};

struct debuginfo {
	const char *title; /* for warnings */
	Dwarf *dwarf;
	Dwfl *dwfl;	   /* which owns @dwarf, for a module */
	Dwarf_CFI *eh_cfi; /* or NULL */
	u64 bias;	   /* the image's addresses less DWARF's */
	bool listed;
	VEC(struct instance) instances;
};

/* These return NULL where there is no DWARF. @code is the file that has .eh_frame, or NULL. */
struct debuginfo *debuginfo__new(Elf *elf, Elf *code, u64 bias, const char *title);
/* Relocates the DWARF in @fd to where the module @name is loaded. */
struct debuginfo *debuginfo__new_module(int fd, const char *name, u64 start, u64 size);
void debuginfo__delete(struct debuginfo *info);

/* Fills in info->instances, the first time. The functions below need them. */
int debuginfo__list(struct debuginfo *info, struct error *err);
/* Returns the function, not inlined, whose code holds @addr, or NULL. */
struct instance *debuginfo__function_at(struct debuginfo *info, u64 addr);
/* Returns the instance inlined straight into @outer that holds @addr, or NULL. */
struct instance *debuginfo__inlined_at(struct debuginfo *info, struct instance *outer, u64 addr);

/* Returns what an inlined @instance was inlined into. */
struct instance *instance__caller(struct instance *instance);
/* Returns the function whose code and frame it uses: itself, unless it is inlined. */
struct instance *instance__host(struct instance *instance);

/* Declares @unit, whose die is that of each compilation unit in turn. */
#define debuginfo__for_each_unit(unit, info) \
	for (struct unit_cursor unit = {}; dwarf_file__next_unit((info)->dwarf, &(unit));)

#endif
