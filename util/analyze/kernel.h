/* SPDX-License-Identifier: GPL-2.0-only */
/* The recorded kernel's maps, and the loading of its symbols and those of its modules. */
#ifndef UTIL_ANALYZE_KERNEL_H
#define UTIL_ANALYZE_KERNEL_H

#include "util/analyze/maps.h"
#include "util/base/error.h"

struct kernel {
	struct map text;  /* the kernel image; its dso always exists */
	struct maps maps; /* modules and BPF programs */
	/*
	 * The name and recorded address of one symbol (perf's ref_reloc_sym). They give the KASLR
	 * offset to apply to symbols that come from another boot.
	 */
	const char *anchor_name;
	u64 anchor;

	struct hash_map modules; /* symtabs from kallsyms, by module name without brackets */
	bool live_modules; /* @modules was read from the running kernel: do not read it again */
};

/* Checks that the --kallsyms file is readable, to fail early. Symbols are loaded only on use. */
int kernel__check_conf(const struct symbol_conf *conf, struct error *err);

/*
 * Sets *@map to the kernel map that contains @ip, or to NULL, and loads that map's symbols. Returns
 * 0 or -ENOMEM.
 */
int kernel__find_map(struct kernel *kernel, u64 ip, const struct map **map);
void kernel__exit(struct kernel *kernel);

#endif
