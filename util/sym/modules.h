/* SPDX-License-Identifier: GPL-2.0-only */
/* Lists the loaded kernel modules. */
#ifndef UTIL_SYM_MODULES_H
#define UTIL_SYM_MODULES_H

#include "util/base/vec.h"
#include "util/sym/build-id.h"

#define MODULE_NAME_SIZE 64

struct kernel_module {
	char name[MODULE_NAME_SIZE];
	u64 start; /* 0 where kptr_restrict hides it */
	u64 size;
	char *path; /* the .ko file, or NULL if modules.dep does not list it */
};

typedef VEC(struct kernel_module) modules_t;

/*
 * Fills @modules from /proc/modules, sorted by address. Sizes are reduced so that no module
 * overlaps the next. Returns 0 or a negative errno.
 */
int modules__read(modules_t *modules);
void modules__exit(modules_t *modules);

/*
 * Converts @text, a module's name or path, to the kernel's @name for the module: drops the
 * directory and the suffix, and replaces '-' with '_'.
 */
void module__name(char name[MODULE_NAME_SIZE], const char *text);
/* Reads the build ID of the loaded module @name into @id. Returns whether it has one. */
bool module__build_id(const char *name, struct build_id *id);

#endif
