// SPDX-License-Identifier: GPL-2.0-only
#include "util/btf/btf-check.h"

#include <bpf/btf.h>
#include <stdlib.h>

/* The longest chain of type references. The kernel allows only 32. */
#define CHAIN_MAX 256

static bool exists(const struct btf *btf, u32 name, u32 type)
{
	return btf__str_by_offset(btf, name) && type < btf__type_cnt(btf);
}

/* Returns the type that @t refers to, such as its pointee, element or typedef target; or 0. */
static u32 next_in_chain(const struct btf_type *t)
{
	if (btf_is_array(t))
		return btf_array(t)->type;
	if (btf_is_ptr(t) || btf_is_mod(t) || btf_is_typedef(t) || btf_is_var(t) ||
	    btf_is_func(t) || btf_is_func_proto(t) || btf_is_decl_tag(t))
		return t->type;
	return 0;
}

static bool chain_ends(const struct btf *btf, u32 id)
{
	for (int links = 0; id && id < btf__type_cnt(btf) && links < CHAIN_MAX; links++)
		id = next_in_chain(btf__type_by_id(btf, id));
	return !id;
}

static bool part_exists(const struct btf *btf, const struct btf_type *t, u32 i)
{
	if (btf_is_composite(t))
		return exists(btf, btf_members(t)[i].name_off, btf_members(t)[i].type);
	if (btf_is_func_proto(t))
		return exists(btf, btf_params(t)[i].name_off, btf_params(t)[i].type);
	if (btf_is_datasec(t))
		return exists(btf, 0, btf_var_secinfos(t)[i].type);
	if (btf_is_enum(t))
		return exists(btf, btf_enum(t)[i].name_off, 0);
	return !btf_is_enum64(t) || exists(btf, btf_enum64(t)[i].name_off, 0);
}

/*
 * Returns how deeply type @id nests other types by value, or more than CHAIN_MAX if that is too
 * deep, as it is for a struct that contains itself. @heights remembers the results, plus one.
 */
static u32 nesting(const struct btf *btf, u32 id, u32 depth, u32 *heights)
{
	const struct btf_type *t = btf__type_by_id(btf, id);
	u32 height = 0;

	if (depth > CHAIN_MAX)
		return depth;
	if (heights[id])
		return heights[id] - 1;
	if (next_in_chain(t) && !btf_is_ptr(t))
		height = 1 + nesting(btf, next_in_chain(t), depth + 1, heights);
	for (u32 i = 0; btf_is_composite(t) && i < btf_vlen(t) && height <= CHAIN_MAX; i++) {
		const u32 member = nesting(btf, btf_members(t)[i].type, depth + 1, heights);

		height = max(height, member + 1);
	}
	heights[id] = height + 1;
	return height;
}

static bool nesting_ends(const struct btf *btf)
{
	u32 *heights = calloc(btf__type_cnt(btf), sizeof(*heights));
	bool ends = heights;

	for (u32 id = 1; ends && id < btf__type_cnt(btf); id++)
		ends = nesting(btf, id, 0, heights) <= CHAIN_MAX;
	free(heights);
	return ends;
}

bool btf_check__is_sound(const struct btf *btf)
{
	for (u32 id = 1; id < btf__type_cnt(btf); id++) {
		const struct btf_type *t = btf__type_by_id(btf, id);

		if (!exists(btf, t->name_off, btf_is_array(t) ? btf_array(t)->index_type : 0) ||
		    !chain_ends(btf, id))
			return false;
		for (u32 i = 0; i < btf_vlen(t); i++) {
			if (!part_exists(btf, t, i))
				return false;
		}
	}
	return nesting_ends(btf);
}
