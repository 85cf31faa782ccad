/* SPDX-License-Identifier: GPL-2.0-only */
/* The recorded kernel's code, and the search for its symbols. */
#ifndef UTIL_ANALYZE_KERNEL_H
#define UTIL_ANALYZE_KERNEL_H

#include "util/analyze/maps.h"
#include "util/base/error.h"

struct kernel {
	struct map text;  /* the kernel proper; it has a dso from the start */
	struct maps maps; /* modules and BPF programs */
	/* The address that one symbol had, by which those of another boot are moved. */
	const char *anchor_name;
	u64 anchor;

	struct hash_map modules; /* from a name without brackets to its symtab, out of kallsyms */
	bool live_modules;	 /* those are from the running kernel, and can have no more */
};

/* Symbols are loaded late, but a mistake in --kallsyms should be an error at once. */
int kernel__check_conf(const struct symbol_conf *conf, struct error *err);

/* Sets *@map to what holds @ip, with its symbols loaded, or to NULL. Gives 0 or -ENOMEM. */
int kernel__find_map(struct kernel *kernel, u64 ip, const struct map **map);
void kernel__exit(struct kernel *kernel);

#endif
