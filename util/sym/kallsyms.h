/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses /proc/kallsyms, or a copy of it. */
#ifndef UTIL_SYM_KALLSYMS_H
#define UTIL_SYM_KALLSYMS_H

#include "util/base/types.h"

#define PROC_KALLSYMS "/proc/kallsyms"

/* The strings are valid until the callback returns. */
struct kallsym {
	u64 addr; /* 0 where kptr_restrict hides it */
	char type;
	const char *name;
	const char *module; /* without brackets; NULL if the symbol is not in a module */
};

typedef int (*kallsyms_fn)(const struct kallsym *sym, void *arg);

/*
 * Calls @fn for each symbol in @path. Stops when @fn returns non-zero, and returns that value.
 * Otherwise returns 0 or a negative errno. The kernel formats /proc/kallsyms as it is read, so
 * stopping early saves most of the time.
 */
int kallsyms__for_each(const char *path, kallsyms_fn fn, void *arg);

static inline bool kallsym__is_function(const struct kallsym *sym)
{
	return sym->type == 't' || sym->type == 'T' || sym->type == 'w' || sym->type == 'W';
}

#endif
