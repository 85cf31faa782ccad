/* SPDX-License-Identifier: GPL-2.0-only */
/* Headers in the manner of bpftool's vmlinux.h, from a kernel's BTF. */
#ifndef UTIL_OBJECT_VMLINUX_H_H
#define UTIL_OBJECT_VMLINUX_H_H

#include <stdio.h>

struct btf;

/* Each gives 0 or a negative errno. */
int vmlinux_h__print_types(const struct btf *btf, FILE *out);
/* A header that includes the next vmlinux.h, and adds the kfuncs that @btf has marked as such. */
int vmlinux_h__print_kfuncs(const struct btf *btf, FILE *out);

#endif
