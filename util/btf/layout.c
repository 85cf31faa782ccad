// SPDX-License-Identifier: GPL-2.0-only
#include "util/btf/layout.h"

#include <stdio.h>
#include <string.h>

#include "util/base/buf.h"
#include "util/base/text.h"
#include "util/spec/words.h"

/* Also limits the work on members that produce no field, such as empty structs. */
#define VISITS_MAX (LAYOUT_FIELDS_MAX * LAYOUT_DEPTH_MAX)

struct walk {
	struct layout *layout;
	const char *lone_name;
	char name[LAYOUT_NAME_MAX + 1];
	int visits;
	struct error *err;
};

static bool is_identifier(const char *name)
{
	return *name && !strchr(DIGITS, *name) && !name[strspn(name, WORD_CHARS)];
}

static int broken(struct walk *walk)
{
	return error__set(walk->err, EINVAL, "the BTF of %s is damaged",
			  *walk->name ? walk->name : "the type");
}

static bool is_word_size(u64 size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

static void make_array(struct layout_field *field, enum value_kind kind, u32 count)
{
	field->kind = kind;
	field->is_array = true;
	field->count = count;
	if (kind == VALUE_BYTES || kind == VALUE_STRING) {
		field->size = 1;
		field->is_signed = false;
	}
}

/* If @type is a single number, describes it in @field and returns true. */
static bool describe_number(const struct btf_type *type, struct layout_field *field)
{
	if (btf_is_ptr(type)) {
		field->kind = VALUE_POINTER;
		field->size = sizeof(u64);
		return true;
	}
	if (!(btf_is_int(type) || btf_is_any_enum(type)) || !is_word_size(type->size))
		return false;
	field->size = type->size;
	if (btf_is_int(type)) {
		field->kind = btf_int_encoding(type) & BTF_INT_BOOL ? VALUE_BOOL : VALUE_INTEGER;
		field->is_signed = btf_int_encoding(type) & BTF_INT_SIGNED;
	} else {
		field->kind = VALUE_ENUM;
		field->is_signed = btf_kflag(type);
		field->enumeration = type;
	}
	return true;
}

static enum value_form find_form(const struct btf *btf, u32 id)
{
	const struct btf_type *type = btf__type_by_id(btf, id);
	enum value_form form = FORM_PLAIN;

	for (int depth = 0; !form && type && (btf_is_typedef(type) || btf_is_mod(type)) &&
			    depth < LAYOUT_DEPTH_MAX;
	     depth++) {
		form = value_form__of_type(btf_type__name(btf, type));
		type = btf__type_by_id(btf, type->type);
	}
	return form;
}

/* Sets @form if it suits @field. Otherwise the typedef is the user's own, with the same name. */
static void give_form(struct layout_field *field, enum value_form form)
{
	if (field->bits || field->kind != VALUE_INTEGER || form == FORM_IPV6 ||
	    (form == FORM_IPV4 && field->size != IPV4_SIZE))
		return;
	field->form = form;
	if (form && form != FORM_BIG_ENDIAN)
		field->kind = VALUE_CODE;
}

/* The names of a tracepoint's common fields count as taken. */
static bool name_is_taken(const struct layout *layout, const char *name)
{
	static const char *const common[] = { "common_type", "common_flags", "common_preempt_count",
					      "common_pid" };

	for (size_t i = 0; i < ARRAY_SIZE(common); i++) {
		if (strcmp(name, common[i]) == 0)
			return true;
	}
	return layout__find(layout, name);
}

static int add_field(struct walk *walk, struct layout_field field)
{
	struct layout *layout = walk->layout;
	const char *base = *walk->name ? walk->name : walk->lone_name;
	u64 bits = field.bits ?: 8ULL * field.size * field.count;
	char name[sizeof(walk->name) + 16];

	if (field.bit_offset + bits > 8ULL * layout->size || !is_identifier(base) ||
	    (field.bits ? field.is_array || field.bits > 8 * field.size : field.bit_offset % 8))
		return broken(walk);
	/* A zero-length array that is not the last field is only a position marker: drop it. */
	if (layout->fields.nr && !layout->fields.items[layout->fields.nr - 1].count)
		layout->fields.nr--;
	if (layout->fields.nr == LAYOUT_FIELDS_MAX)
		return error__set(walk->err, E2BIG, "more than %d fields", LAYOUT_FIELDS_MAX);
	snprintf(name, sizeof(name), "%s", base);
	if (name_is_taken(layout, name))
		snprintf(name, sizeof(name), "%s__%zu", base, layout->fields.nr);
	if (name_is_taken(layout, name))
		return error__set(walk->err, EINVAL, "two fields would be called %s", name);
	field.name = arena__strdup(&layout->names, name);
	return field.name && !vec__append(&layout->fields, field) ? 0 : error__nomem(walk->err);
}

static int add_type(struct walk *walk, u32 id, struct layout_field field, int depth);

/* Adds a member or an array element, with @part appended to the current field name. */
static int add_part(struct walk *walk, const char *part, u32 id, struct layout_field field,
		    int depth)
{
	size_t len = strlen(walk->name), room = sizeof(walk->name) - len;
	int ret;

	if ((size_t)snprintf(walk->name + len, room, "%s%s", len && *part ? "_" : "", part) >= room)
		return error__set(walk->err, E2BIG, "a field's name is longer than %d bytes",
				  LAYOUT_NAME_MAX);
	ret = add_type(walk, id, field, depth + 1);
	walk->name[len] = '\0';
	return ret;
}

static int add_members(struct walk *walk, u32 id, u64 bit_offset, int depth)
{
	const struct btf *btf = walk->layout->btf;
	const struct btf_type *type = btf__type_by_id(btf, id);
	int ret = 0;

	for (u32 i = 0; !ret && i < btf_vlen(type); i++) {
		const struct btf_member *member = btf_members(type) + i;
		const char *name = btf__name_by_offset(btf, member->name_off) ?: "";
		struct layout_field field = {
			.bit_offset = bit_offset + btf_member_bit_offset(type, i),
			.bits = btf_member_bitfield_size(type, i),
			.parent = id,
			.member = i,
		};

		/* An unnamed bitfield is padding. */
		if (*name || !field.bits)
			ret = add_part(walk, name, member->type, field, depth);
	}
	return ret;
}

static int add_array(struct walk *walk, const struct btf_array *array, struct layout_field field,
		     int depth)
{
	const struct btf *btf = walk->layout->btf;
	u32 id = array->type;
	const struct btf_type *element = btf_type__resolve(btf, &id);
	s64 size = element ? btf__resolve_size(btf, id) : -1;
	int ret = 0;

	if (size < 0)
		return broken(walk);
	/* An array of numbers is one field, unless its elements have a form. */
	if (!(array->nelems && find_form(btf, array->type)) && describe_number(element, &field)) {
		if (btf_type__is_char(btf, element))
			make_array(&field, VALUE_STRING, array->nelems);
		else if (size == 1 && field.kind == VALUE_INTEGER && !field.is_signed)
			make_array(&field, VALUE_BYTES, array->nelems);
		else
			make_array(&field, field.kind, array->nelems);
		return add_field(walk, field);
	}
	if (!array->nelems) {
		make_array(&field, VALUE_BYTES, 0);
		return add_field(walk, field);
	}
	for (u32 i = 0; !ret && i < array->nelems; i++, field.bit_offset += 8 * size) {
		char part[sizeof(walk->name)];

		snprintf(part, sizeof(part), "%s%s%u", *walk->name ? "" : walk->lone_name,
			 *walk->name ? "" : "_", i);
		ret = add_part(walk, part, array->type, field, depth);
	}
	return ret;
}

static int add_type(struct walk *walk, u32 id, struct layout_field field, int depth)
{
	const struct btf *btf = walk->layout->btf;
	const struct btf_type *declared = btf__type_by_id(btf, id);
	const enum value_form form = find_form(btf, id);
	const struct btf_type *type = btf_type__resolve(btf, &id);

	if (!type)
		return broken(walk);
	if (++walk->visits > VISITS_MAX)
		return error__set(walk->err, E2BIG, "more than %d fields", LAYOUT_FIELDS_MAX);
	if ((btf_is_composite(type) || btf_is_array(type)) && depth == LAYOUT_DEPTH_MAX)
		return error__set(walk->err, E2BIG, "types are nested more than %d deep",
				  LAYOUT_DEPTH_MAX);
	field.typedef_name = btf_is_typedef(declared) ? btf_type__name(btf, declared) : "";
	field.count = 1;
	if (form == FORM_IPV6 && btf__resolve_size(btf, id) == IPV6_SIZE) {
		field.form = form;
		make_array(&field, VALUE_BYTES, IPV6_SIZE);
		return add_field(walk, field);
	}
	if (btf_is_composite(type))
		return add_members(walk, id, field.bit_offset, depth);
	if (btf_is_array(type))
		return add_array(walk, btf_array(type), field, depth);
	if (describe_number(type, &field)) {
		give_form(&field, form);
		return add_field(walk, field);
	}
	if ((!btf_is_int(type) && !btf_is_float(type)) || !type->size)
		return broken(walk);
	if (field.bits)
		return error__set(walk->err, EINVAL,
				  "%s is a bitfield of a type wider than 64 bits", walk->name);
	make_array(&field, VALUE_BYTES, type->size);
	return add_field(walk, field);
}

int layout__init(struct layout *layout, const struct btf *btf, u32 type_id, const char *prefix,
		 const char *name, struct error *err)
{
	struct walk walk = { .layout = layout, .lone_name = name, .err = err };
	s64 size = btf__resolve_size(btf, type_id);

	*layout = (struct layout){ .btf = btf, .size = size };
	if (size < 0)
		return broken(&walk);
	snprintf(walk.name, sizeof(walk.name), "%s", prefix);
	return add_type(&walk, type_id, (struct layout_field){}, 0);
}

int layout__init_members(struct layout *layout, const struct btf *btf,
			 const struct layout_member *members, size_t nr, u32 size,
			 struct error *err)
{
	struct walk walk = { .layout = layout, .err = err };
	int ret = 0;

	*layout = (struct layout){ .btf = btf, .size = size };
	for (const struct layout_member *member = members; !ret && nr--; member++) {
		struct layout_field field = { .kind = VALUE_POINTER,
					      .size = sizeof(u64),
					      .count = 1,
					      .bit_offset = 8ULL * member->offset,
					      .typedef_name = "" };

		if (member->name && *member->name)
			snprintf(walk.name, sizeof(walk.name), "%s", member->name);
		else
			snprintf(walk.name, sizeof(walk.name), "arg%td", member - members + 1);
		ret = member->type ?
			      add_type(&walk, member->type,
				       (struct layout_field){ .bit_offset = field.bit_offset }, 0) :
			      add_field(&walk, field);
	}
	return ret;
}

int layout__init_untyped(struct layout *layout, u32 size, const char *name, struct error *err)
{
	struct walk walk = { .layout = layout, .lone_name = name, .err = err };
	struct layout_field field = { .size = size, .count = 1, .typedef_name = "" };

	*layout = (struct layout){ .size = size };
	if (!is_word_size(size))
		make_array(&field, VALUE_BYTES, size);
	return size ? add_field(&walk, field) : 0;
}

void layout__exit(struct layout *layout)
{
	vec__exit(&layout->fields);
	arena__exit(&layout->names);
}

const struct layout_field *layout__find(const struct layout *layout, const char *name)
{
	vec__for_each(field, &layout->fields) {
		size_t i = 0;

		while (name[i] && field->name[i] == (name[i] == '.' ? '_' : name[i]))
			i++;
		if (!name[i] && !field->name[i])
			return field;
	}
	return NULL;
}

const char *layout__tag(const struct layout *layout, const struct layout_field *field,
			const char *prefix)
{
	for (u32 id = 1; field->parent && id < btf__type_cnt(layout->btf); id++) {
		const struct btf_type *tag = btf__type_by_id(layout->btf, id);
		const char *rest;

		if (btf_is_decl_tag(tag) && tag->type == field->parent &&
		    (u32)btf_decl_tag(tag)->component_idx == field->member &&
		    (rest = text__after(btf_type__name(layout->btf, tag), prefix)))
			return rest;
	}
	return NULL;
}

int layout__find_counter(const struct layout *layout, const struct layout_field *field,
			 const struct layout_field **counter, struct error *err)
{
	const char *name = layout__tag(layout, field, TAG_COUNTED_BY);

	*counter = NULL;
	if (!name)
		return 0;
	/* In a nested struct, the name refers to a sibling member of the same struct. */
	vec__for_each(other, &layout->fields) {
		const struct btf_type *parent = btf__type_by_id(layout->btf, field->parent);

		if (other->parent == field->parent &&
		    other->bit_offset - btf_member_bit_offset(parent, other->member) ==
			    field->bit_offset - btf_member_bit_offset(parent, field->member) &&
		    strcmp(btf__name_by_offset(layout->btf, btf_members(parent)[other->member].name_off) ?:
				   "",
			   name) == 0)
			*counter = other;
	}
	*counter = *counter ?: layout__find(layout, name);
	if (field->is_array && *counter && layout_field__is_number(*counter))
		return 0;
	error__set(err, EINVAL, "%s cannot be counted by %s: that takes an array and a number",
		   field->name, name);
	return layout__hint_fields(layout, err);
}

int layout__hint_fields(const struct layout *layout, struct error *err)
{
	struct buf names = {};

	vec__for_each(field, &layout->fields)
		buf__add_item(&names, field->name);
	error__hint(err, "its fields are: %s", buf__text(&names));
	buf__exit(&names);
	return error__code(err);
}

u64 layout_field__read(const struct layout_field *field, const void *data, u32 index)
{
	const unsigned int shift = field->bit_offset % 8, bits = field->bits ?: 8 * field->size;
	unsigned __int128 value = 0; /* a packed bitfield can span nine bytes */

	memcpy(&value, (const u8 *)data + field->bit_offset / 8 + (size_t)index * field->size,
	       (shift + bits + 7) / 8);
	if (field->form == FORM_BIG_ENDIAN || field->form == FORM_IPV4)
		value = swap_bytes(value, field->size);
	return extend_bits(value >> shift, bits, field->is_signed);
}

u64 layout_field__limit(const struct layout_field *counter, const void *data, u64 room)
{
	const u64 said = counter ? layout_field__read(counter, data, 0) : room;

	return counter && counter->is_signed && (s64)said < 0 ? 0 : min(room, said);
}

bool layout__enumerator(const struct layout *layout, const struct layout_field *field, u32 index,
			const char **name, u64 *value)
{
	const struct btf_type *type = field->enumeration;

	if (index >= btf_vlen(type))
		return false;
	*name = btf_type__enumerator(layout->btf, type, index, value);
	if (!is_identifier(*name))
		*name = "?";
	*value = extend_bits(*value, 8 * field->size, field->is_signed);
	return true;
}
