// SPDX-License-Identifier: GPL-2.0-only
/* The ctype operations for the kernel's BTF. */
#include <bpf/btf.h>
#include <string.h>

#include "util/base/text.h"
#include "util/fetch/ctype.h"

static const struct ctype_ops btf_ops;

struct ctype ctype__of_btf(const struct btf *btf, u32 id)
{
	return (struct ctype){ .ops = &btf_ops, .btf = btf, .id = id };
}

/*
 * Returns the BTF ID of the type @name, or a negative errno. GCC and clang spell some integer types
 * differently in BTF, so those are looked up by an equivalent typedef.
 */
static s32 find_named(const struct btf *btf, const char *name)
{
	static const struct {
		const char *written, *same;
	} integers[] = { { "long", "__s64" },
			 { "unsigned long", "__u64" },
			 { "unsigned", "__u32" } };
	static const struct {
		const char *word;
		u32 kind;
	} kinds[] = { { "struct ", BTF_KIND_STRUCT },
		      { "union ", BTF_KIND_UNION },
		      { "enum ", BTF_KIND_ENUM },
		      { "", BTF_KIND_INT },
		      { "", BTF_KIND_TYPEDEF } };
	s32 id = -ENOENT;

	for (size_t i = 0; i < ARRAY_SIZE(integers); i++) {
		if (strcmp(name, integers[i].written) == 0)
			name = integers[i].same;
	}
	for (size_t i = 0; id < 0 && i < ARRAY_SIZE(kinds); i++) {
		const char *rest = text__after(name, kinds[i].word);

		if (rest)
			id = btf__find_by_name_kind(btf, rest, kinds[i].kind);
	}
	return id;
}

struct ctype ctype__of_btf_name(const struct btf *btf, const char *name)
{
	struct ctype type = ctype__of_btf(btf, 0);
	struct buf bare = {};
	s32 id;

	for (size_t len; *name; name += len ?: 1) {
		len = strcspn(name, " *");
		type.pointers += *name == '*';
		if (len && !(len == 5 && text__after(name, "const")) &&
		    !text__after(name, "__attribute__"))
			buf__printf(&bare, "%s%.*s", bare.len ? " " : "", (int)len, name);
	}
	id = find_named(btf, buf__text(&bare));
	buf__exit(&bare);
	type.id = max(id, 0);
	return id < 0 && !type.pointers ? (struct ctype){} : type;
}

static struct ctype_shape btf_shape(struct ctype type)
{
	struct ctype_shape shape = { .kind = CTYPE_POINTER,
				     .size = sizeof(void *),
				     .target = type };
	int id = btf__resolve_type(type.btf, type.id);
	const struct btf_type *t = id > 0 ? btf__type_by_id(type.btf, id) : NULL;

	if (type.pointers) {
		shape.target.pointers--;
		return shape;
	}
	if (!t)
		return (struct ctype_shape){};
	shape.size = max_t(s64, btf__resolve_size(type.btf, id), 0);
	shape.target.id = id;
	if (btf_is_ptr(t)) {
		shape.target.id = t->type;
	} else if (btf_is_array(t)) {
		shape.kind = CTYPE_ARRAY;
		shape.count = btf_array(t)->nelems;
		shape.target.id = btf_array(t)->type;
	} else if (btf_is_composite(t)) {
		shape.kind = CTYPE_STRUCT;
	} else if (btf_is_int(t) || btf_is_any_enum(t)) {
		shape.kind = CTYPE_INTEGER;
		shape.is_signed =
			btf_is_int(t) ? btf_int_encoding(t) & BTF_INT_SIGNED : btf_kflag(t);
	} else {
		shape.kind = btf_is_float(t) ? CTYPE_FLOAT : CTYPE_VOID;
	}
	return shape;
}

static bool btf_nth_member(struct ctype type, u32 index, struct ctype_member *member)
{
	const struct btf_type *t = btf__type_by_id(type.btf, type.id);

	if (index >= btf_vlen(t))
		return false;
	*member = (struct ctype_member){
		.name = btf__name_by_offset(type.btf, btf_members(t)[index].name_off),
		.type = ctype__of_btf(type.btf, btf_members(t)[index].type),
		.bit_offset = btf_member_bit_offset(t, index),
		.bit_size = btf_member_bitfield_size(t, index),
	};
	return true;
}

static void btf_spell(struct ctype type, struct buf *out, int depth)
{
	const struct btf_type *t = btf__type_by_id(type.btf, type.id);
	const char *name = btf__name_by_offset(type.btf, t->name_off);
	struct ctype inner =
		ctype__of_btf(type.btf, btf_is_array(t) ? btf_array(t)->type : t->type);

	if (!type.id || depth == CTYPE_DEPTH_MAX) {
		buf__printf(out, "void");
	} else if (btf_is_ptr(t) || btf_is_array(t) || btf_is_mod(t) || btf_is_func_proto(t)) {
		if (btf_is_const(t) && btf_shape(inner).kind != CTYPE_POINTER)
			buf__printf(out, "const ");
		btf_spell(inner, out, depth + 1);
		buf__printf(out, "%s",
			    btf_is_ptr(t)   ? " *" :
			    btf_is_array(t) ? "[]" :
			    btf_is_mod(t)   ? "" :
					      " ()");
	} else {
		buf__printf(out, "%s%s",
			    btf_is_union(t)		      ? "union " :
			    btf_is_struct(t) || btf_is_fwd(t) ? "struct " :
			    btf_is_any_enum(t)		      ? "enum " :
								"",
			    *name ? name : "{...}");
	}
	while (type.pointers--)
		buf__printf(out, " *");
}

static const struct ctype_ops btf_ops = { btf_shape, btf_nth_member, btf_spell };
