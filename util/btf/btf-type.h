/* SPDX-License-Identifier: GPL-2.0-only */
/* Small queries on BTF types that libbpf has no single call for. */
#ifndef UTIL_BTF_BTF_TYPE_H
#define UTIL_BTF_BTF_TYPE_H

#include <bpf/btf.h>

#include "util/base/types.h"

/*
 * Skips typedefs and qualifiers from the type *@id, and updates *@id. Returns the resulting type,
 * or NULL for void and for damaged BTF.
 */
const struct btf_type *btf_type__resolve(const struct btf *btf, u32 *id);
/*
 * Return the name of @type, and the name and *@value of an enum's member @index. Neither returns
 * NULL: a missing name is "".
 */
const char *btf_type__name(const struct btf *btf, const struct btf_type *type);
const char *btf_type__enumerator(const struct btf *btf, const struct btf_type *type, u32 index,
				 u64 *value);

/* Returns whether @type is plain char, whose arrays are treated as strings. */
bool btf_type__is_char(const struct btf *btf, const struct btf_type *type);

#endif
