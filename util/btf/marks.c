// SPDX-License-Identifier: GPL-2.0-only
#include "util/btf/marks.h"

#include <stdio.h>
#include <string.h>

#include "util/base/text.h"
#include "util/spec/words.h"

static u32 pointee(const struct btf *btf, const struct btf_type *var)
{
	u32 id = var->type;
	const struct btf_type *type = btf_type__resolve(btf, &id);

	return type && btf_is_ptr(type) ? type->type : 0;
}

u32 marks__find(const struct btf *btf, const char *kind, const char *map)
{
	char name[2 * LAYOUT_NAME_MAX];
	int id;

	snprintf(name, sizeof(name), MARK_PREFIX "%s__%s", kind, map);
	id = btf ? btf__find_by_name_kind(btf, name, BTF_KIND_VAR) : 0;
	return id > 0 ? pointee(btf, btf__type_by_id(btf, id)) : 0;
}

u32 marks__number(const struct btf *btf, const char *kind, const char *map)
{
	u32 id = marks__find(btf, kind, map);
	const struct btf_type *type = btf_type__resolve(btf, &id);

	return type && btf_is_array(type) ? btf_array(type)->nelems : 0;
}

u32 marks__unused_struct(const struct btf *btf, const struct btf_type *var)
{
	const char *name = btf_type__name(btf, var);
	u32 id = strstr(name, "unused") && !text__after(name, MARK_PREFIX) ? pointee(btf, var) : 0;
	const struct btf_type *type = btf_type__resolve(btf, &id);

	return type && btf_is_composite(type) ? id : 0;
}

u32 marks__only_unused_struct(const struct btf *btf)
{
	u32 found = 0;

	for (u32 i = 1; btf && i < btf__type_cnt(btf); i++) {
		const struct btf_type *type = btf__type_by_id(btf, i);
		u32 id = btf_is_var(type) ? marks__unused_struct(btf, type) : 0;

		if (id && found && id != found)
			return 0;
		found = found ?: id;
	}
	return found;
}

int marks__type_by_name(const struct btf *btf, const char *name, u32 *id, struct error *err)
{
	static const u32 kinds[] = { BTF_KIND_STRUCT, BTF_KIND_UNION, BTF_KIND_TYPEDEF };
	const char *bare = text__after(name, "struct ") ?: text__after(name, "union ") ?: name;

	if (!btf) {
		error__set(err, ENOENT, "the object has no BTF");
		return error__hint(err, "compile it with -g");
	}
	bare += strspn(bare, " ");
	if (bare[strspn(bare, WORD_CHARS)])
		return error__set(err, EINVAL, "\"%s\" is not the name of a struct", name);
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		int found = btf__find_by_name_kind(btf, bare, kinds[i]);

		*id = found;
		if (found > 0)
			return 0;
	}
	error__set(err, ENOENT, "the object's BTF has no struct %s", bare);
	return error__hint(
		err,
		"clang leaves out a struct that only local variables have; add \"const struct %s *unused;\" to the source, or try --payload auto",
		bare);
}
