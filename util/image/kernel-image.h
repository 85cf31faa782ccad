/* SPDX-License-Identifier: GPL-2.0-only */
/* The images and the BTF of the running kernel and its modules. */
#ifndef UTIL_IMAGE_KERNEL_IMAGE_H
#define UTIL_IMAGE_KERNEL_IMAGE_H

#include "util/base/hash-map.h"
#include "util/image/image.h"
#include "util/image/kernel-btf.h"

/* A zeroed struct is ready for use. */
struct running_kernel {
	/* By module name. "" is the kernel, with the modules' functions too. */
	struct hash_map images;
	struct kernel_btf btf;
};

/*
 * Returns the image of @module, which is a name or the path of a .ko file. If @module is NULL,
 * returns the image of the whole kernel. @vmlinux is optional, and must be the running kernel's
 * build. @kernel owns the image. Returns NULL on failure.
 */
struct image *running_kernel__image(struct running_kernel *kernel, const char *module,
				    const char *vmlinux, struct error *err);
void running_kernel__exit(struct running_kernel *kernel);

#endif
