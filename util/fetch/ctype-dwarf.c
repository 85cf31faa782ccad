// SPDX-License-Identifier: GPL-2.0-only
/* The ctype operations for DWARF. */
#include "util/fetch/ctype.h"
#include "util/sym/die.h"

static const struct ctype_ops dwarf_ops;

struct ctype ctype__of_die(Dwarf_Die *die)
{
	struct ctype type = { .ops = &dwarf_ops };

	if (!die__follow(die, DW_AT_type, &type.die))
		type.die = (Dwarf_Die){};
	return type;
}

/*
 * Replaces @type with its definition if it is only a declaration. A compilation unit that just
 * passes a pointer on may lack the struct's definition, so other units are searched.
 */
static void complete(Dwarf_Die *type)
{
	const char *name = dwarf_diename(type);
	Dwarf *dwarf = dwarf_cu_getdwarf(type->cu);
	Dwarf_CU *cu = NULL;
	Dwarf_Die unit;

	if (die__follow(type, DW_AT_signature, &unit))
		*type = unit;
	if (!name || !dwarf_hasattr(type, DW_AT_declaration))
		return;
	while (dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &unit, NULL) == 0) {
		die__for_each_child(die, &unit) {
			if (dwarf_tag(die) == dwarf_tag(type) && die__is_named(die, name) &&
			    !dwarf_hasattr(die, DW_AT_declaration)) {
				*type = *die;
				return;
			}
		}
	}
}

static struct ctype_shape array_shape(struct ctype type, Dwarf_Die *array)
{
	struct ctype_shape shape = { .kind = CTYPE_ARRAY, .target = ctype__of_die(array) };
	Dwarf_Word size;
	u32 dimension = 0;

	if (shape.target.die.addr && dwarf_aggregate_size(&shape.target.die, &size) == 0)
		shape.size = size;
	die__for_each_child(range, array) {
		u64 count = die__number(range, DW_AT_count,
					die__number(range, DW_AT_upper_bound, -1) + 1);

		if (dimension == type.dimension)
			shape.count = count;
		if (dimension > type.dimension)
			shape.target = (struct ctype){ .ops = &dwarf_ops,
						       .die = *array,
						       .dimension = type.dimension + 1 };
		if (dimension++ >= type.dimension)
			shape.size *= count;
	}
	return shape;
}

static struct ctype_shape struct_shape(Dwarf_Die *die)
{
	struct ctype_shape shape = { .kind = CTYPE_STRUCT };

	complete(die);
	shape.size = die__number(die, DW_AT_byte_size, 0);
	shape.target = (struct ctype){ .ops = &dwarf_ops, .die = *die };
	die__for_each_child(child, die)
		shape.has_methods |= dwarf_tag(child) == DW_TAG_subprogram ||
				     dwarf_tag(child) == DW_TAG_inheritance;
	return shape;
}

static struct ctype_shape number_shape(Dwarf_Die *die)
{
	struct ctype_shape shape = { .kind = CTYPE_INTEGER,
				     .size = die__number(die, DW_AT_byte_size, 0) };
	Dwarf_Die base = *die;
	u64 encoding;

	/* An enum's sign is that of its underlying type. */
	if (die__follow(die, DW_AT_type, &base))
		dwarf_peel_type(&base, &base);
	encoding = die__number(&base, DW_AT_encoding, DW_ATE_signed);
	shape.is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
	if (encoding == DW_ATE_float || encoding == DW_ATE_complex_float)
		shape.kind = CTYPE_FLOAT;
	return shape;
}

static struct ctype_shape dwarf_shape(struct ctype type)
{
	Dwarf_Die die;

	if (!type.die.addr || dwarf_peel_type(&type.die, &die))
		return (struct ctype_shape){};
	switch (dwarf_tag(&die)) {
	case DW_TAG_base_type:
	case DW_TAG_enumeration_type:
		return number_shape(&die);
	case DW_TAG_pointer_type:
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		return (struct ctype_shape){ .kind = CTYPE_POINTER,
					     .size = sizeof(void *),
					     .reference = dwarf_tag(&die) != DW_TAG_pointer_type,
					     .target = ctype__of_die(&die) };
	case DW_TAG_array_type:
		return array_shape(type, &die);
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
	case DW_TAG_class_type:
		return struct_shape(&die);
	default:
		return (struct ctype_shape){};
	}
}

/* Sets member->bit_offset. Returns false for a virtual base, whose offset varies at run time. */
static bool find_bit_offset(Dwarf_Die *die, struct ctype_member *member)
{
	Dwarf_Attribute attr;
	Dwarf_Word bytes = 0;
	Dwarf_Sword from_top;
	Dwarf_Op *ops;
	size_t nr;

	if (dwarf_attr(die, DW_AT_data_member_location, &attr) && dwarf_formudata(&attr, &bytes)) {
		if (dwarf_getlocation(&attr, &ops, &nr) || nr != 1 ||
		    ops->atom != DW_OP_plus_uconst)
			return false;
		bytes = ops->number;
	}
	member->bit_offset = die__number(die, DW_AT_data_bit_offset, 8 * bytes);
	/* The older DW_AT_bit_offset counts from the most significant bit of the storage unit. */
	if (dwarf_attr(die, DW_AT_bit_offset, &attr)) {
		from_top = (Dwarf_Sword)die__number(die, DW_AT_bit_offset, 0);
		member->bit_offset +=
			8 * die__number(die, DW_AT_byte_size, dwarf_shape(member->type).size) -
			from_top - member->bit_size;
	}
	return true;
}

static bool dwarf_member(struct ctype type, u32 index, struct ctype_member *member)
{
	die__for_each_child(die, &type.die) {
		bool base = dwarf_tag(die) == DW_TAG_inheritance;

		if ((!base && dwarf_tag(die) != DW_TAG_member) ||
		    dwarf_hasattr(die, DW_AT_declaration) || index--)
			continue;
		*member = (struct ctype_member){ .name = base ? NULL : dwarf_diename(die),
						 .type = ctype__of_die(die),
						 .bit_size = die__number(die, DW_AT_bit_size, 0) };
		if (!find_bit_offset(die, member))
			*member = (struct ctype_member){ .type.ops = &dwarf_ops };
		return true;
	}
	return false;
}

static void dwarf_spell(struct ctype type, struct buf *out, int depth)
{
	static const struct {
		int tag;
		const char *before, *after;
	} words[] = {
		{ DW_TAG_structure_type, "struct ", NULL },  { DW_TAG_union_type, "union ", NULL },
		{ DW_TAG_enumeration_type, "enum ", NULL },  { DW_TAG_const_type, "const ", "" },
		{ DW_TAG_pointer_type, "", " *" },	     { DW_TAG_reference_type, "", " &" },
		{ DW_TAG_rvalue_reference_type, "", " &&" }, { DW_TAG_array_type, "", "[]" },
		{ DW_TAG_subroutine_type, "", " ()" },
	};
	const char *name = type.die.addr ? dwarf_diename(&type.die) : "void";
	const char *before = "", *after = name ? NULL : "";
	struct ctype inner = type.die.addr ? ctype__of_die(&type.die) : type;

	for (size_t i = 0; type.die.addr && i < ARRAY_SIZE(words); i++) {
		if (words[i].tag == dwarf_tag(&type.die)) {
			before = words[i].before;
			after = words[i].after;
		}
	}
	/* Omit the const of a const pointer: in front, it would seem to apply to the pointee. */
	if (!after || !*before || dwarf_shape(inner).kind != CTYPE_POINTER)
		buf__printf(out, "%s", before);
	if (after && depth < CTYPE_DEPTH_MAX)
		dwarf_spell(inner, out, depth + 1);
	buf__printf(out, "%s", after ?: name ?: "{...}");
}

static const struct ctype_ops dwarf_ops = { dwarf_shape, dwarf_member, dwarf_spell };
