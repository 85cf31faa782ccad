/* SPDX-License-Identifier: GPL-2.0-only */
/* The text of /proc/kallsyms, or of a copy of it. */
#ifndef UTIL_SYM_KALLSYMS_H
#define UTIL_SYM_KALLSYMS_H

#include "util/base/types.h"

#define PROC_KALLSYMS "/proc/kallsyms"

/* The strings last until the callback returns. */
struct kallsym {
	u64 addr; /* 0 where kptr_restrict hides it */
	char type;
	const char *name;
	const char *module; /* without its brackets; NULL in the kernel proper */
};

typedef int (*kallsyms_fn)(const struct kallsym *sym, void *arg);

/*
 * Calls @fn for each symbol until it returns non-zero, and returns that, 0 or a negative errno.
 * The kernel formats the file as it is read, so stopping early saves most of the time.
 */
int kallsyms__for_each(const char *path, kallsyms_fn fn, void *arg);

static inline bool kallsym__is_function(const struct kallsym *sym)
{
	return sym->type == 't' || sym->type == 'T' || sym->type == 'w' || sym->type == 'W';
}

#endif
