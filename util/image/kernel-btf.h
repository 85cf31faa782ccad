/* SPDX-License-Identifier: GPL-2.0-only */
/* The BTF of the running kernel and of its modules. Each is read once, on first use. */
#ifndef UTIL_IMAGE_KERNEL_BTF_H
#define UTIL_IMAGE_KERNEL_BTF_H

#include "util/base/hash-map.h"

struct btf;
struct btf_type;

/* A zeroed struct is ready for use. */
struct kernel_btf {
	struct hash_map by_module; /* module name -> BTF; the key "" is vmlinux */
};

/* Returns the BTF of @module, or of vmlinux if @module is NULL. @all owns it. NULL if absent. */
const struct btf *kernel_btf__of(struct kernel_btf *all, const char *module);
/*
 * Searches vmlinux and then the modules for the function @name. Returns its prototype and sets
 * *@btf to the BTF that contains it, or returns NULL.
 */
const struct btf_type *kernel_btf__find_function(struct kernel_btf *all, const char *name,
						 const struct btf **btf);
void kernel_btf__exit(struct kernel_btf *all);

#endif
