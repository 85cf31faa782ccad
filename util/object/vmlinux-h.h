/* SPDX-License-Identifier: GPL-2.0-only */
/* Generates headers like bpftool's vmlinux.h from a kernel's BTF. */
#ifndef UTIL_OBJECT_VMLINUX_H_H
#define UTIL_OBJECT_VMLINUX_H_H

#include <stdio.h>

struct btf;

/* Writes all the types in @btf to @out as a C header. Returns 0 or a negative errno. */
int vmlinux_h__print_types(const struct btf *btf, FILE *out);
/*
 * Writes a header to @out that includes the next vmlinux.h in the search path, and declares the
 * functions that @btf tags as kfuncs. Returns 0 or a negative errno.
 */
int vmlinux_h__print_kfuncs(const struct btf *btf, FILE *out);

#endif
