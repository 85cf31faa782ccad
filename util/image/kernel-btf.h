/* SPDX-License-Identifier: GPL-2.0-only */
/* The BTF of the running kernel and of its modules. Each is read once, when it is first needed. */
#ifndef UTIL_IMAGE_KERNEL_BTF_H
#define UTIL_IMAGE_KERNEL_BTF_H

#include "util/base/hash-map.h"

struct btf;
struct btf_type;

/* All zeroes has read nothing yet. */
struct kernel_btf {
	struct hash_map by_module; /* "" is the kernel's own */
};

/* With a NULL @module, the kernel's own. Returns NULL if there is none. */
const struct btf *kernel_btf__of(struct kernel_btf *all, const char *module);
/* Returns the prototype of the function @name and the *@btf that has it, or NULL. */
const struct btf_type *kernel_btf__find_function(struct kernel_btf *all, const char *name,
						 const struct btf **btf);
void kernel_btf__exit(struct kernel_btf *all);

#endif
