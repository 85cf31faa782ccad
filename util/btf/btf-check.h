/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Validates an object's BTF. libbpf follows BTF references without checking them, and crashes or
 * hangs on a bad one.
 */
#ifndef UTIL_BTF_BTF_CHECK_H
#define UTIL_BTF_BTF_CHECK_H

#include "util/base/types.h"

struct btf;

/*
 * Returns whether every name and type that @btf refers to exists, no chain of pointers, arrays,
 * typedefs or qualifiers loops, and no struct contains itself.
 */
bool btf_check__is_sound(const struct btf *btf);

#endif
