// SPDX-License-Identifier: GPL-2.0-only
#include "util/fetch/expression.h"

#include <stdio.h>
#include <string.h>

#define LISTED_MEMBERS 24
/* The most members that are searched for a string's pointer. Damaged types can form a loop. */
#define TEXT_MEMBERS_MAX 32

static const char *spell(struct ctype type, char text[PROBE_C_TYPE_SIZE])
{
	struct buf name = {};
	size_t len = 0;

	if (type.ops)
		type.ops->spell(type, &name, 0);
	for (const char *p = buf__text(&name); *p && len < PROBE_C_TYPE_SIZE - 1; p++) {
		if (*p != ' ' || p[1] != '*' || !len || text[len - 1] != '*')
			text[len++] = *p;
	}
	text[len] = '\0';
	buf__exit(&name);
	return text;
}

#define TYPE_TEXT(type) spell(type, (char[PROBE_C_TYPE_SIZE]){})

static int load(struct variable *value, struct error *err)
{
	if (value->in_memory && !probe_fetch__load(&value->at))
		return error__set(err, E2BIG, "it goes through too many pointers");
	value->in_memory = false;
	return 0;
}

static int follow_pointer(struct variable *value, struct ctype target, struct error *err)
{
	if (load(value, err))
		return error__code(err);
	value->in_memory = true;
	value->type = target;
	return 0;
}

/*
 * Moves @value to its part of @type that starts @bits further on. For a value in a register, the
 * position is kept in at.bit_offset.
 */
static void advance(struct variable *value, s64 bits, struct ctype type)
{
	value->type = type;
	if (value->in_memory) {
		value->at.addend += bits / 8;
		value->at.bit_offset = bits % 8;
		return;
	}
	bits += value->at.bit_offset;
	if (bits >= 64 && bits < 128 && value->has_upper) {
		value->at = (struct probe_fetch){ .base = FETCH_REGISTER, .value = value->upper };
		value->has_upper = false;
		bits -= 64;
	} else if ((bits < 0 || bits >= 64) && value->at.base != FETCH_MISSING) {
		value->at.base = FETCH_MISSING;
		value->missing = "is kept in a way that a probe cannot read";
	}
	value->at.bit_offset = bits & 63;
}

/*
 * Finds the member @name of @type, also in anonymous members and base classes. If @name is NULL,
 * lists the members in @names instead.
 */
static bool find_member(struct ctype type, const char *name, struct ctype_member *found,
			struct buf *names, int depth)
{
	struct ctype_shape shape = ctype__shape(type);
	struct ctype_member member;

	if (shape.kind != CTYPE_STRUCT || depth == CTYPE_DEPTH_MAX)
		return false;
	/* Search a class's own members first, since they hide those of its base classes. */
	for (u32 i = 0; type.ops->member(shape.target, i, found); i++) {
		if (!found->name || !*found->name)
			continue;
		if (name && strcmp(found->name, name) == 0)
			return true;
		if (!name && i <= LISTED_MEMBERS)
			buf__add_item(names, i < LISTED_MEMBERS ? found->name : "...");
	}
	for (u32 i = 0; type.ops->member(shape.target, i, &member); i++) {
		if ((!member.name || !*member.name) &&
		    find_member(member.type, name, found, names, depth + 1)) {
			found->bit_offset += member.bit_offset;
			return true;
		}
	}
	return false;
}

static int explain_no_member(struct ctype type, const char *name, struct error *err)
{
	struct ctype_member unused;
	struct buf names = {};

	error__set(err, ENOENT, "%s has no member %s", TYPE_TEXT(type), name);
	find_member(type, NULL, &unused, &names, 0);
	if (names.len)
		error__hint(err, "it has %s", names.data);
	buf__exit(&names);
	return error__code(err);
}

static int take_member(struct variable *value, const struct probe_arg_step *step, struct error *err)
{
	struct ctype_shape shape = ctype__shape(value->type);
	struct ctype_member member;

	if (shape.reference) {
		if (follow_pointer(value, shape.target, err))
			return error__code(err);
		shape = ctype__shape(value->type);
	}
	if (shape.kind == (step->arrow ? CTYPE_STRUCT : CTYPE_POINTER))
		return error__set(err, EINVAL, "%s is %s pointer, so write %s%s",
				  TYPE_TEXT(value->type), step->arrow ? "no" : "a",
				  step->arrow ? "." : "->", step->member);
	if (shape.kind == CTYPE_POINTER && follow_pointer(value, shape.target, err))
		return error__code(err);
	if (shape.kind == CTYPE_ARRAY && step->arrow)
		value->type = shape.target;
	if (!find_member(value->type, step->member, &member, NULL, 0))
		return explain_no_member(value->type, step->member, err);
	advance(value, member.bit_offset, member.type);
	value->at.bit_size = member.bit_size;
	return 0;
}

static int take_element(struct variable *value, s32 index, struct error *err)
{
	struct ctype_shape shape = ctype__shape(value->type);
	bool indexed = shape.kind == CTYPE_POINTER || shape.kind == CTYPE_ARRAY;
	s64 size = indexed ? ctype__shape(shape.target).size : 0;

	if (!size || size > INT32_MAX)
		return error__set(err, EINVAL, "%s cannot be indexed", TYPE_TEXT(value->type));
	/* Older code ends a struct with a one-element array and allocates more, so allow that. */
	if (shape.kind == CTYPE_ARRAY && shape.count > 1 && (u64)index >= shape.count)
		return error__set(err, ERANGE, "the array has only %" PRIu64 " elements",
				  shape.count);
	if (shape.kind == CTYPE_POINTER && follow_pointer(value, shape.target, err))
		return error__code(err);
	advance(value, 8 * size * index, shape.target);
	return 0;
}

static int as_string(struct variable *value, struct probe_trace_arg *field, struct error *err)
{
	struct ctype_shape shape = { .kind = CTYPE_POINTER, .size = sizeof(void *) };

	if (value->type.ops)
		shape = ctype__shape(value->type);
	field->string = true;
	field->size = sizeof(void *);
	strcpy(field->type, "string");
	if (shape.kind == CTYPE_ARRAY && (value->in_memory || value->at.base == FETCH_MISSING))
		return 0;
	if (shape.kind > CTYPE_POINTER || shape.kind == CTYPE_FLOAT || shape.size != sizeof(void *))
		return error__set(
			err, EINVAL,
			"%s is neither a pointer nor an array in memory, so it is no string",
			field->c_type);
	return load(value, err);
}

static void make_block(struct probe_trace_arg *field, enum value_form form, u64 size)
{
	field->form = form;
	field->string = false;
	field->size = sizeof(void *);
	field->block_size = round_up(min(max(size, (u64)1), (u64)FETCH_BLOCK_MAX), sizeof(u64));
	snprintf(field->type, sizeof(field->type), "x64[%zu]",
		 field->block_size / sizeof(u64) % 100);
}

static bool points_at_bytes(struct ctype type)
{
	const struct ctype_shape shape = ctype__shape(type);

	return shape.kind == CTYPE_POINTER && ctype__shape(shape.target).kind == CTYPE_INTEGER &&
	       ctype__shape(shape.target).size == 1;
}

/*
 * Counts the byte pointers in a struct and its nested structs, and stores the last in *@found.
 * Counting stops once there are two.
 */
static int count_text_pointers(struct ctype type, struct ctype_member *found, u64 start,
			       int *budget)
{
	const struct ctype_shape shape = ctype__shape(type);
	struct ctype_member member;
	int count = 0;

	if (shape.kind != CTYPE_STRUCT)
		return 0;
	for (u32 i = 0; count < 2 && type.ops->member(shape.target, i, &member); i++) {
		if (--*budget < 0)
			return 2;
		member.bit_offset += start;
		if (points_at_bytes(member.type)) {
			*found = member;
			count++;
		} else {
			count += count_text_pointers(member.type, found, member.bit_offset, budget);
		}
	}
	return count;
}

/*
 * Returns whether @type is a string with one pointer and a length, and finds those members. This
 * covers Go's strings and slices, Rust's &str and String, C++'s strings and string views, and
 * similar C structs.
 */
static bool is_counted(struct ctype type, struct ctype_member *text, struct ctype_member *count)
{
	static const char *const names[] = { "len", "length", "size", "_M_len",
					     "_M_string_length" };

	if (count_text_pointers(type, text, 0, &(int){ TEXT_MEMBERS_MAX }) != 1)
		return false;
	/* Unwrap structs with a single member: Rust's String wraps a Vec. */
	while (ctype__shape(type).kind == CTYPE_STRUCT &&
	       !type.ops->member(ctype__shape(type).target, 1, count) &&
	       type.ops->member(ctype__shape(type).target, 0, count) && !count->bit_offset)
		type = count->type;
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (find_member(type, names[i], count, NULL, 0) &&
		    ctype__shape(count->type).kind == CTYPE_INTEGER)
			return true;
	}
	return false;
}

/* A pointer to a struct that starts with an array is read as a plain string. */
static bool starts_with_array(struct ctype type)
{
	struct ctype_member first;

	return type.ops->member(ctype__shape(type).target, 0, &first) &&
	       ctype__shape(first.type).kind == CTYPE_ARRAY;
}

static int as_any_string(const struct perf_probe_arg *arg, struct variable *value,
			 struct probe_trace_arg *field, struct variable *length, struct error *err)
{
	const struct ctype_shape shape =
		value->type.ops ? ctype__shape(value->type) : (struct ctype_shape){};
	const bool constant = arg->length && arg->length->kind == PROBE_ARG_CONSTANT;
	const bool by_pointer = shape.kind == CTYPE_POINTER;
	struct ctype_member text, count;
	const bool is_struct = !arg->length && (by_pointer || shape.kind == CTYPE_STRUCT) &&
			       is_counted(shape.target, &text, &count) &&
			       !(by_pointer && starts_with_array(shape.target));

	if (is_struct) {
		if (by_pointer && follow_pointer(value, shape.target, err))
			return error__code(err);
		*length = *value;
		advance(length, count.bit_offset, count.type);
		length->at.bit_size = count.bit_size;
		advance(value, text.bit_offset, text.type);
	}
	if (as_string(value, field, err))
		return shape.kind != CTYPE_STRUCT ?
			       error__code(err) :
			       error__hint(
				       err,
				       "name the members that hold one, as in s.data:string(s.count)");
	if (is_struct || arg->length)
		make_block(field, FORM_COUNTED, constant ? arg->length->number : FETCH_BLOCK_MAX);
	return 0;
}

/* Sets up the fetch of a bit field, and widens the field until it covers all of the bits. */
static int fit_bits(struct probe_fetch *at, struct probe_trace_arg *field, struct error *err)
{
	if (!at->bit_offset && !at->bit_size)
		return 0;
	at->bit_size = min_t(u32, at->bit_size ?: 64, 8 * field->size);
	field->bit_size = at->bit_size;
	if (at->bit_offset + at->bit_size > 64)
		return error__set(err, ERANGE, "the bit field is spread over more than 8 bytes");
	while (8 * field->size < at->bit_offset + at->bit_size)
		field->size *= 2;
	return 0;
}

static int as_number(struct variable *value, struct probe_arg_type asked,
		     struct probe_trace_arg *field, struct error *err)
{
	struct ctype_shape shape = { .kind = CTYPE_INTEGER, .size = sizeof(u64) };
	char format;

	if (value->type.ops &&
	    (ctype__shape(value->type).kind != CTYPE_VOID || value->at.base != FETCH_MISSING))
		shape = ctype__shape(value->type);
	if (!asked.size && (shape.kind >= CTYPE_ARRAY || !shape.size || shape.size > sizeof(u64))) {
		error__set(err, EINVAL, "%s does not fit in a field", field->c_type);
		return error__hint(err, "%s, or read its first bytes with a type such as :x64",
				   shape.kind == CTYPE_ARRAY ? "add :string or an index" :
							       "name a member");
	}
	/* Never read past the end of the value, even if a wider type was asked for. */
	field->size = asked.size ?: shape.size;
	while (shape.size && field->size > shape.size)
		field->size /= 2;
	format = asked.format ?: shape.is_signed ? 's' : 'x';
	field->is_signed = format == 's' || (format == 'x' && shape.is_signed);
	if (load(value, err) || fit_bits(&value->at, field, err))
		return error__code(err);
	snprintf(field->type, sizeof(field->type), "%c%d", value->at.bit_size ? 'u' : format,
		 8 * field->size);
	return 0;
}

/*
 * Handles :ipv4 and :ipv6. The value is the address, in any type of its size, or a pointer to it.
 */
static int as_ip_address(struct variable *value, struct probe_arg_type asked,
			 struct probe_trace_arg *field, struct error *err)
{
	const bool is_v6 = asked.form == FORM_IPV6;
	const u64 size = is_v6 ? IPV6_SIZE : IPV4_SIZE;
	struct ctype_shape shape = { .kind = CTYPE_INTEGER, .size = sizeof(u64) };
	bool by_pointer;

	if (value->type.ops && value->at.base != FETCH_MISSING)
		shape = ctype__shape(value->type);
	by_pointer = shape.kind == CTYPE_POINTER ||
		     (is_v6 && shape.kind == CTYPE_INTEGER && shape.size == sizeof(u64));
	if (!by_pointer && shape.size != size && (shape.kind != CTYPE_INTEGER || shape.size < size))
		return error__set(err, EINVAL,
				  "%s is neither the %" PRIu64 " bytes of an address nor a pointer",
				  field->c_type, size);
	/* Refuse a pointer to a struct sockaddr, which has other members before the address. */
	if (shape.kind == CTYPE_POINTER && ctype__shape(shape.target).kind == CTYPE_STRUCT &&
	    (ctype__shape(shape.target).size != size ||
	     find_member(shape.target, "sa_family", &(struct ctype_member){}, NULL, 0) ||
	     find_member(shape.target, "sin_family", &(struct ctype_member){}, NULL, 0))) {
		error__set(err, EINVAL, "%s points at more than an address", field->c_type);
		return error__hint(err, "name the member that holds it");
	}
	if (by_pointer && follow_pointer(value, (struct ctype){}, err))
		return error__code(err);
	value->type = (struct ctype){};
	field->form = asked.form;
	if (!is_v6)
		return as_number(value, asked, field, err);
	if (!value->in_memory)
		return error__set(err, EINVAL, "it is in registers, and :ipv6 reads only memory");
	make_block(field, FORM_IPV6, size);
	return 0;
}

static int as_number_in_form(struct variable *value, struct probe_arg_type asked,
			     struct probe_trace_arg *field, struct error *err)
{
	const bool is_error = asked.form == FORM_ERRNO || asked.form == FORM_RESULT;

	/* Assume int: a function that returns one leaves garbage in the register's upper half. */
	if (is_error && !value->type.ops)
		asked.size = sizeof(int);
	if (as_number(value, asked, field, err))
		return error__code(err);
	if (asked.form && (field->bit_size ? value->at.bit_size != 8 * asked.size ||
						     asked.form != FORM_BIG_ENDIAN :
					     !is_error && field->size < asked.size))
		return error__set(err, EINVAL, "%s is too narrow for that type", field->c_type);
	/*
	 * A long or a pointer holds no positive errno: a positive value is a count or an address.
	 */
	field->form = is_error && field->size == sizeof(u64) ? FORM_RESULT : asked.form;
	return 0;
}

int expression__resolve(const struct perf_probe_arg *arg, struct variable *variable,
			struct probe_trace_arg *field, struct variable *length, struct error *err)
{
	if (arg->nr_steps && !variable->type.ops)
		return error__set(err, ENODATA,
				  "its type is not known, so neither are its members");
	for (const struct probe_arg_step *step = arg->steps; step < arg->steps + arg->nr_steps;
	     step++) {
		if (step->member ? take_member(variable, step, err) :
				   take_element(variable, step->index, err))
			return error__code(err);
	}
	spell(variable->type, field->c_type);
	variable->at.user = arg->user;
	if (arg->type.format == PROBE_FORMAT_STRING)
		return as_any_string(arg, variable, field, length, err);
	if (value_form__is_address(arg->type.form))
		return as_ip_address(variable, arg->type, field, err);
	return as_number_in_form(variable, arg->type, field, err);
}
