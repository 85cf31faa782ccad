/* SPDX-License-Identifier: GPL-2.0-only */
/* The running kernel and its modules, as images, and their BTF. */
#ifndef UTIL_IMAGE_KERNEL_IMAGE_H
#define UTIL_IMAGE_KERNEL_IMAGE_H

#include "util/base/hash-map.h"
#include "util/image/image.h"
#include "util/image/kernel-btf.h"

/* All zeroes has read nothing yet. */
struct running_kernel {
	struct hash_map images; /* by the module's name; "" has the functions of them all */
	struct kernel_btf btf;
};

/*
 * Returns the image of @module, a name or a .ko file, or with NULL the whole kernel's. @vmlinux,
 * if it is given, must be the running kernel's. Returns NULL on failure.
 */
struct image *running_kernel__image(struct running_kernel *kernel, const char *module,
				    const char *vmlinux, struct error *err);
void running_kernel__exit(struct running_kernel *kernel);

#endif
