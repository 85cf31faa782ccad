/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * libbpf 1.0 dropped maps that are defined as structs in SEC("maps"). This turns them into the
 * maps of SEC(".maps"), which are defined by BTF types, so that they are maps like any other.
 */
#ifndef UTIL_OBJECT_LEGACY_MAPS_H
#define UTIL_OBJECT_LEGACY_MAPS_H

#include "util/base/buf.h"
#include "util/base/error.h"

#define LEGACY_MAPS_MAX 4096

/* Takes any bytes, and asks nothing of the kernel. An object with no such maps stays as it is. */
int legacy_maps__rewrite(struct buf *image, struct error *err);

#endif
