// SPDX-License-Identifier: GPL-2.0-only
#include "util/fetch/expression.h"

#include <stdio.h>
#include <string.h>

#define LISTED_MEMBERS 24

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

/* Moves on to a part of the value. Within a register, at.bit_offset keeps the count. */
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

/* With a NULL @name, adds the names of the members to @names instead. */
static bool find_member(struct ctype type, const char *name, struct ctype_member *found,
			struct buf *names, int depth)
{
	struct ctype_shape shape = ctype__shape(type);
	struct ctype_member member;

	if (shape.kind != CTYPE_STRUCT || depth == CTYPE_DEPTH_MAX)
		return false;
	/* A class's own members hide those of its bases. */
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
	/* Older code ends a struct with an array of one, and allocates more. */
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

/* Widens what is fetched until it holds all the bits, where a field straddles or is shifted. */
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
	/* What lies beyond a number is not part of it, whatever width was asked for. */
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

int expression__resolve(const struct perf_probe_arg *arg, struct variable *variable,
			struct probe_trace_arg *field, struct error *err)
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
		return as_string(variable, field, err);
	return as_number(variable, arg->type, field, err);
}
