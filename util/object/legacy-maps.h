/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Converts legacy map definitions, the structs in SEC("maps") that libbpf 1.0 stopped supporting,
 * into BTF-defined maps in SEC(".maps"). libbpf then treats them like any other map.
 */
#ifndef UTIL_OBJECT_LEGACY_MAPS_H
#define UTIL_OBJECT_LEGACY_MAPS_H

#include "util/base/buf.h"
#include "util/base/error.h"

#define LEGACY_MAPS_MAX 4096

/*
 * Rewrites the object in @image, which may be untrusted. Makes no BPF system calls. An object
 * without legacy maps is left unchanged.
 */
int legacy_maps__rewrite(struct buf *image, struct error *err);

#endif
