/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel modules that are loaded. */
#ifndef UTIL_SYM_MODULES_H
#define UTIL_SYM_MODULES_H

#include "util/base/vec.h"
#include "util/sym/build-id.h"

#define MODULE_NAME_SIZE 64

struct kernel_module {
	char name[MODULE_NAME_SIZE];
	u64 start; /* 0 where kptr_restrict hides it */
	u64 size;
	char *path; /* of its .ko file; NULL if depmod does not know it */
};

typedef VEC(struct kernel_module) modules_t;

/* Lists them by address, with sizes cut so that none overlaps the next. */
int modules__read(modules_t *modules);
void modules__exit(modules_t *modules);

/* The kernel's name for a module given by name or by file: no folder or suffix, and _ for -. */
void module__name(char name[MODULE_NAME_SIZE], const char *text);
/* Of the loaded module @name. */
bool module__build_id(const char *name, struct build_id *id);

#endif
