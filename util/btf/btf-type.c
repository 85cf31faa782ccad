// SPDX-License-Identifier: GPL-2.0-only
#include "util/btf/btf-type.h"

#include <string.h>

const struct btf_type *btf_type__resolve(const struct btf *btf, u32 *id)
{
	int resolved = *id ? btf__resolve_type(btf, *id) : 0;

	if (resolved <= 0)
		return NULL;
	*id = resolved;
	return btf__type_by_id(btf, resolved);
}

const char *btf_type__name(const struct btf *btf, const struct btf_type *type)
{
	return type ? btf__name_by_offset(btf, type->name_off) ?: "" : "";
}

const char *btf_type__enumerator(const struct btf *btf, const struct btf_type *type, u32 index,
				 u64 *value)
{
	u32 name;

	if (btf_is_enum(type)) {
		*value = btf_enum(type)[index].val;
		name = btf_enum(type)[index].name_off;
	} else {
		*value = btf_enum64_value(btf_enum64(type) + index);
		name = btf_enum64(type)[index].name_off;
	}
	return btf__name_by_offset(btf, name) ?: "";
}

bool btf_type__is_char(const struct btf *btf, const struct btf_type *type)
{
	return btf_is_int(type) && type->size == 1 &&
	       strcmp(btf_type__name(btf, type), "char") == 0;
}
