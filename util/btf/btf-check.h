/* SPDX-License-Identifier: GPL-2.0-only */
/* libbpf follows the references in an object's BTF unchecked, and crashes or hangs on a bad one. */
#ifndef UTIL_BTF_BTF_CHECK_H
#define UTIL_BTF_BTF_CHECK_H

#include "util/base/types.h"

struct btf;

/* Whether every name and type that is referred to exists, and no type is made of itself. */
bool btf_check__is_sound(const struct btf *btf);

#endif
