/* SPDX-License-Identifier: GPL-2.0-only */
/* Small questions to BTF's types, which libbpf answers only in parts. */
#ifndef UTIL_BTF_BTF_TYPE_H
#define UTIL_BTF_BTF_TYPE_H

#include <bpf/btf.h>

#include "util/base/types.h"

/* Looks through typedefs and qualifiers, and updates *@id. NULL for void and for broken BTF. */
const struct btf_type *btf_type__resolve(const struct btf *btf, u32 *id);
/* Neither is ever NULL. The second is for the member @index of an enum. */
const char *btf_type__name(const struct btf *btf, const struct btf_type *type);
const char *btf_type__enumerator(const struct btf *btf, const struct btf_type *type, u32 index,
				 u64 *value);

/* Plain char, of which strings are made. */
bool btf_type__is_char(const struct btf *btf, const struct btf_type *type);

#endif
