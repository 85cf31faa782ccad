// SPDX-License-Identifier: GPL-2.0-only
#include "util/infer/dwarf-type.h"

/* The deepest nesting of types. Typedefs and qualifiers count as levels. */
#define DEPTH_MAX      128
#define DIMENSIONS_MAX 16
/* DW_TAG_LLVM_annotation, which holds a btf_decl_tag. */
#define TAG_ANNOTATION 0x6000

static int add_type(struct dwarf_types *types, Dwarf_Die *die, int depth);

/* Converts the type that the DW_AT_type of @die refers to. */
static int add_type_of(struct dwarf_types *types, Dwarf_Die *die, int depth)
{
	Dwarf_Die type;

	return die__follow(die, DW_AT_type, &type) ? add_type(types, &type, depth + 1) : -EINVAL;
}

static int add_base(struct btf *btf, Dwarf_Die *die)
{
	const char *name = dwarf_diename(die);
	const u32 size = die__number(die, DW_AT_byte_size, 0);

	switch (die__number(die, DW_AT_encoding, 0)) {
	case DW_ATE_float:
		return btf__add_float(btf, name, size);
	case DW_ATE_boolean:
		return btf__add_int(btf, name, size, BTF_INT_BOOL);
	case DW_ATE_signed:
	case DW_ATE_signed_char:
		return btf__add_int(btf, name, size, BTF_INT_SIGNED);
	default:
		return btf__add_int(btf, name, size, 0);
	}
}

static bool has_signed_values(Dwarf_Die *enumeration)
{
	Dwarf_Attribute value;

	die__for_each_child(die, enumeration) {
		if (dwarf_whatform(dwarf_attr(die, DW_AT_const_value, &value)) == DW_FORM_sdata)
			return true;
	}
	return false;
}

static int add_enum(struct btf *btf, Dwarf_Die *enumeration)
{
	const u32 size = die__number(enumeration, DW_AT_byte_size, 0);
	const bool wide = size == sizeof(u64);
	int id = wide ? btf__add_enum64(btf, dwarf_diename(enumeration), size,
					has_signed_values(enumeration)) :
			btf__add_enum(btf, dwarf_diename(enumeration), size);

	die__for_each_child(die, enumeration) {
		const u64 value = die__number(die, DW_AT_const_value, 0);

		if (id > 0 && dwarf_tag(die) == DW_TAG_enumerator)
			id = (wide ? btf__add_enum64_value(btf, dwarf_diename(die), value) : btf__add_enum_value(btf, dwarf_diename(die), value)) ?:
				     id;
	}
	return id;
}

static int add_array(struct dwarf_types *types, Dwarf_Die *array, int depth)
{
	int id = add_type_of(types, array, depth), nr = 0;
	const int index = btf__add_int(types->btf, "index", sizeof(u32), 0);
	u32 counts[DIMENSIONS_MAX];

	die__for_each_child(die, array) {
		if (nr == DIMENSIONS_MAX)
			return -E2BIG;
		if (dwarf_tag(die) == DW_TAG_subrange_type)
			counts[nr++] = die__number(die, DW_AT_count,
						   die__number(die, DW_AT_upper_bound, -1) + 1);
	}
	while (id > 0 && nr--)
		id = btf__add_array(types->btf, index, id, counts[nr]);
	return id;
}

/* DW_AT_bit_offset counts from the most significant bit of the member's storage unit. */
static u64 bit_offset_of(Dwarf_Die *member, u64 bits)
{
	const u64 unit = 8 * die__number(member, DW_AT_data_member_location, 0);

	if (!dwarf_hasattr(member, DW_AT_bit_offset))
		return die__number(member, DW_AT_data_bit_offset, unit);
	return unit + 8 * die__number(member, DW_AT_byte_size, 0) - bits -
	       die__number(member, DW_AT_bit_offset, 0);
}

static int add_tags(struct btf *btf, Dwarf_Die *composite, int id)
{
	Dwarf_Attribute text;
	int index = 0, ret = 0;

	die__for_each_child(member, composite) {
		if (dwarf_tag(member) != DW_TAG_member)
			continue;
		die__for_each_child(die, member) {
			if (ret >= 0 && dwarf_tag(die) == TAG_ANNOTATION)
				ret = btf__add_decl_tag(
					btf,
					dwarf_formstring(dwarf_attr(die, DW_AT_const_value, &text)),
					id, index);
		}
		index++;
	}
	return ret < 0 ? ret : id;
}

static int add_composite(struct dwarf_types *types, Dwarf_Die *composite, int depth)
{
	const u32 size = die__number(composite, DW_AT_byte_size, 0);
	int id = 0;

	/*
	 * libbpf needs the members right after their struct, so convert and cache their types
	 * first.
	 */
	die__for_each_child(member, composite) {
		if (id >= 0 && dwarf_tag(member) == DW_TAG_member)
			id = add_type_of(types, member, depth);
	}
	if (id >= 0)
		id = (dwarf_tag(composite) == DW_TAG_union_type ? btf__add_union : btf__add_struct)(
			types->btf, dwarf_diename(composite), size);
	die__for_each_child(member, composite) {
		const u64 bits = die__number(member, DW_AT_bit_size, 0);

		if (id > 0 && dwarf_tag(member) == DW_TAG_member)
			id = btf__add_field(types->btf, dwarf_diename(member), add_type_of(types, member, depth), bit_offset_of(member, bits), bits) ?:
				     id;
	}
	return id > 0 ? add_tags(types->btf, composite, id) : id;
}

static int convert(struct dwarf_types *types, Dwarf_Die *die, int depth)
{
	int id;

	switch (dwarf_tag(die)) {
	case DW_TAG_base_type:
		return add_base(types->btf, die);
	case DW_TAG_pointer_type:
		return btf__add_ptr(types->btf, 0);
	case DW_TAG_enumeration_type:
		return add_enum(types->btf, die);
	case DW_TAG_array_type:
		return add_array(types, die, depth);
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
		return add_composite(types, die, depth);
	case DW_TAG_typedef:
		id = add_type_of(types, die, depth);
		return id < 0 ? id : btf__add_typedef(types->btf, dwarf_diename(die), id);
	case DW_TAG_const_type:
	case DW_TAG_volatile_type:
	case DW_TAG_restrict_type:
	case DW_TAG_atomic_type:
		return add_type_of(types, die, depth);
	default:
		return -EINVAL;
	}
}

static int add_type(struct dwarf_types *types, Dwarf_Die *die, int depth)
{
	bool added;
	int *id =
		hash_map__findnew(&types->ids, &die->addr, sizeof(die->addr), sizeof(*id), &added);

	if (!id)
		return -ENOMEM;
	if (added) {
		/* A type that contains itself finds this value in the cache. */
		*id = -ELOOP;
		*id = depth < DEPTH_MAX ? convert(types, die, depth) : -E2BIG;
	}
	return *id;
}

int dwarf_types__add(struct dwarf_types *types, Dwarf_Die *type)
{
	return add_type(types, type, 0);
}
