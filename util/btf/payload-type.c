// SPDX-License-Identifier: GPL-2.0-only
#include "util/btf/payload-type.h"

#include <netinet/in.h>
#include <string.h>

/* A longer string at the end of a struct is recorded with a variable length. */
#define FIXED_STRING_MAX 64
/*
 * Arrays up to this length are printed element by element. __print_array() ignores signs, and the
 * spaces that it prints end a column in perf report.
 */
#define SPELLED_OUT_MAX 64

static int find_tail(struct payload_type *type, struct error *err)
{
	const struct layout *layout = &type->layout;
	const struct layout_field *last = &layout->fields.items[layout->fields.nr - 1], *counter;

	if (layout__find_counter(layout, last, &counter, err))
		return error__code(err);
	if (counter || !last->count ||
	    (last->kind == VALUE_STRING && last->count > FIXED_STRING_MAX))
		type->tail = last;
	return 0;
}

/* Returns @field as the converted record has it: an IP address becomes a string. */
static struct layout_field as_recorded(const struct layout_field *field)
{
	if (!value_form__is_address(field->form))
		return *field;
	return (struct layout_field){ .name = field->name,
				      .kind = VALUE_STRING,
				      .is_array = true,
				      .size = 1,
				      .count = field->form == FORM_IPV4 ? INET_ADDRSTRLEN :
									  INET6_ADDRSTRLEN };
}

static int place_fields(struct payload_type *type, struct error *err)
{
	const struct layout *layout = &type->layout;
	u64 end = sizeof(struct common_fields);

	vec__for_each(field, &layout->fields) {
		bool is_tail = field == type->tail;
		bool may_be_cut = field->is_array && !field->form &&
				  field == &layout->fields.items[layout->fields.nr - 1];
		const struct layout_field recorded = as_recorded(field);
		u32 size = is_tail ? sizeof(u32) : recorded.size;
		struct field_place place = { .offset = end = round_up(end, size) };

		if ((is_tail || field->kind == VALUE_STRING) &&
		    layout__find_counter(layout, field, &place.counter, err))
			return error__code(err);
		if (vec__append(&type->places, place))
			return error__nomem(err);
		end += is_tail ? size : (u64)size * recorded.count;
		if (!may_be_cut)
			type->least_size =
				max(type->least_size,
				    (u32)(field->bit_offset / 8 +
					  (field->bits ? 1 : field->size * field->count)));
	}
	type->fixed_size = type->tail ? round_up(end, type->tail->size) : end;
	if (end > PAYLOAD_SIZE_MAX || layout->size > PAYLOAD_SIZE_MAX)
		return error__set(err, E2BIG,
				  "it needs more than the %d bytes that fit in a sample",
				  PAYLOAD_SIZE_MAX);
	return 0;
}

int payload_type__init(struct payload_type *type, const struct btf *btf, u32 type_id,
		       struct error *err)
{
	*type = (struct payload_type){};
	if (layout__init(&type->layout, btf, type_id, "", "value", err))
		return error__code(err);
	if (!type->layout.fields.nr)
		return error__set(err, EINVAL, "it has no members");
	return find_tail(type, err) ?: place_fields(type, err);
}

int payload_type__from_members(struct payload_type *type, const struct btf *btf,
			       const struct layout_member *members, size_t nr, u32 size,
			       struct error *err)
{
	*type = (struct payload_type){};
	return layout__init_members(&type->layout, btf, members, nr, size, err) ?:
		       place_fields(type, err);
}

void payload_type__exit(struct payload_type *type)
{
	layout__exit(&type->layout);
	vec__exit(&type->places);
}

static void declare_field(const struct payload_type *type, size_t index, struct buf *out)
{
	const struct layout_field recorded = as_recorded(&type->layout.fields.items[index]),
				  *field = &recorded;
	bool is_tail = &type->layout.fields.items[index] == type->tail;

	buf__printf(out, "\tfield:%s", is_tail ? "__data_loc " : "");
	if (field->kind == VALUE_STRING)
		buf__printf(out, "char");
	else if (value_form__field_type(field->form))
		buf__printf(out, "%s", value_form__field_type(field->form));
	else
		buf__printf(out, "%c%d", field->is_signed ? 's' : 'u', 8 * field->size);
	buf__printf(out, "%s %s", is_tail ? "[]" : "", field->name);
	if (field->is_array && !is_tail)
		buf__printf(out, "[%u]", field->count);
	buf__printf(out, ";\toffset:%u;\tsize:%u;\tsigned:%d;\n", type->places.items[index].offset,
		    is_tail ? (u32)sizeof(u32) : field->size * field->count, field->is_signed);
}

/* libtraceevent does not sign-extend, so the printf conversion must match the field's size. */
static const char *conversion(const struct layout_field *field)
{
	if (field->kind == VALUE_POINTER)
		return "0x%llx";
	if (!field->is_signed)
		return field->size == 8 ? "%llu" : "%u";
	return field->size == 8 ? "%lld" :
	       field->size == 4 ? "%d" :
	       field->size == 2 ? "%hd" :
				  "%hhd";
}

static void print_tail(const struct layout_field *field, struct buf *args)
{
	const char *name = field->name;

	if (field->kind == VALUE_STRING)
		buf__printf(args, ", __get_str(%s)", name);
	else if (field->kind == VALUE_BYTES)
		buf__printf(
			args,
			", __print_hex_str(__get_dynamic_array(%s), __get_dynamic_array_len(%s))",
			name, name);
	else
		buf__printf(
			args,
			", __print_array(__get_dynamic_array(%s), (__get_dynamic_array_len(%s) / %u), %u)",
			name, name, field->size, field->size);
}

static void print_enum(const struct layout *layout, const struct layout_field *field,
		       struct buf *args)
{
	const char *name;
	u64 value;

	buf__printf(args, ", __print_symbolic(REC->%s", field->name);
	for (u32 i = 0; layout__enumerator(layout, field, i, &name, &value); i++)
		buf__printf(args, ", { %" PRIu64 ", \"%s\" }",
			    value & (UINT64_MAX >> (64 - 8 * field->size)), name);
	buf__printf(args, ")");
}

/*
 * Appends the print fmt arguments for @field to @args. Returns the conversion for them, or the rest
 * of it if a part was already appended to @text.
 */
static const char *print_field(const struct payload_type *type, const struct layout_field *field,
			       struct buf *text, struct buf *args)
{
	bool numbers = field->kind != VALUE_STRING && field->kind != VALUE_BYTES;

	if (field == type->tail) {
		print_tail(field, args);
		return numbers ? "{%s}" : "%s";
	}
	if (value_form__is_address(field->form)) {
		buf__printf(args, ", REC->%s", field->name);
		return "%s";
	}
	if (value_form__field_type(field->form)) {
		value_form__add_print_fmt(field->form, field->name, field->size, text, args);
		return "";
	}
	if (field->kind == VALUE_BYTES) {
		buf__printf(args, ", __print_hex_str(REC->%s, %u)", field->name, field->count);
		return "%s";
	}
	if (numbers && field->count > SPELLED_OUT_MAX) {
		buf__printf(args, ", __print_array(REC->%s, %u, %u)", field->name, field->count,
			    field->size);
		return "{%s}";
	}
	if (numbers && field->is_array) {
		for (u32 i = 0; i < field->count; i++) {
			buf__printf(text, "%c%s", i ? ',' : '{', conversion(field));
			buf__printf(args, ", REC->%s[%u]", field->name, i);
		}
		return "}";
	}
	if (field->kind == VALUE_BOOL) {
		buf__printf(args, ", __print_symbolic(REC->%s, { 0, \"false\" }, { 1, \"true\" })",
			    field->name);
		return "%s";
	}
	if (field->kind == VALUE_ENUM && btf_vlen(field->enumeration)) {
		print_enum(&type->layout, field, args);
		return "%s";
	}
	buf__printf(args, ", REC->%s", field->name);
	return numbers ? conversion(field) : "%s";
}

void payload_type__format(const struct payload_type *type, const char *name, u16 id,
			  struct buf *out)
{
	struct buf args = {};

	buf__printf(out,
		    "name: %s\nID: %u\nformat:\n"
		    "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
		    "\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n"
		    "\tfield:unsigned char common_preempt_count;\toffset:3;\tsize:1;\tsigned:0;\n"
		    "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n",
		    name, id);
	for (size_t i = 0; i < type->layout.fields.nr; i++)
		declare_field(type, i, out);
	buf__printf(out, "\nprint fmt: \"");
	vec__for_each(field, &type->layout.fields) {
		buf__printf(out, "%s%s=", field == type->layout.fields.items ? "" : " ",
			    field->name);
		buf__printf(out, "%s", print_field(type, field, out, &args));
	}
	buf__printf(out, "\"%s\n", buf__text(&args));
	out->failed |= args.failed;
	buf__exit(&args);
}

/* Copies the variable-length last field to @to, and returns its length in bytes. */
static u32 copy_tail(const struct payload_type *type, const struct layout_field *counter,
		     const u8 *data, u32 size, u8 *to)
{
	const struct layout_field *tail = type->tail;
	u32 start = min((u64)size, tail->bit_offset / 8), len;
	u64 count = (size - start) / tail->size;

	if (tail->count)
		count = min(count, (u64)tail->count);
	len = layout_field__limit(counter, data, count) * tail->size;
	if (tail->kind == VALUE_STRING)
		len = strnlen((const char *)data + start, len);
	memcpy(to, data + start, len);
	if (tail->kind == VALUE_STRING)
		to[len++] = '\0';
	return len;
}

u32 payload_type__convert(const struct payload_type *type, u16 id, s32 tid, const u8 *data,
			  u32 size, u8 *record)
{
	const struct common_fields common = { .type = id, .pid = tid };
	const struct field_place *place = type->places.items;
	u32 tail_len = 0;

	memset(record, 0, type->fixed_size);
	memcpy(record, &common, sizeof(common));
	vec__for_each(field, &type->layout.fields) {
		const u8 *from = data + field->bit_offset / 8;
		const struct layout_field *counter = place->counter;
		u8 *to = record + place++->offset;
		char text[FORM_TEXT_SIZE];
		u64 value;

		if (field == type->tail) {
			tail_len = copy_tail(type, counter, data, size, record + type->fixed_size);
			value = type->fixed_size | tail_len << 16;
			memcpy(to, &value, sizeof(u32));
		} else if (value_form__is_address(field->form)) {
			value_form__address_text(field->form, from, text);
			memcpy(to, text, strlen(text) + 1);
		} else if (field->bits || field->form == FORM_BIG_ENDIAN) {
			value = layout_field__read(field, data, 0);
			memcpy(to, &value, field->size);
		} else if (field->kind == VALUE_STRING) {
			memcpy(to, from,
			       strnlen((const char *)from,
				       layout_field__limit(counter, data, field->count)));
		} else {
			memcpy(to, from, (size_t)field->size * field->count);
		}
	}
	return type->fixed_size + tail_len;
}
