/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A BTF type as a flat list of fields: a.b becomes a_b, and a[1].b becomes a_1_b. This needs no
 * privileges, and does not trust the BTF.
 */
#ifndef UTIL_BTF_LAYOUT_H
#define UTIL_BTF_LAYOUT_H

#include <bpf/btf.h>

#include "util/base/arena.h"
#include "util/base/error.h"
#include "util/base/vec.h"
#include "util/btf/btf-type.h"
#include "util/spec/value-form.h"

#define LAYOUT_DEPTH_MAX  16 /* structs, unions and arrays within each other */
#define LAYOUT_FIELDS_MAX 1024
#define LAYOUT_NAME_MAX	  255

/* What perf-bpf.h's PERF_BPF_COUNTED_BY() puts in front of the member's name. */
#define TAG_COUNTED_BY "perf_bpf:counted_by="

enum value_kind {
	VALUE_INTEGER,
	VALUE_BOOL,
	VALUE_ENUM,
	VALUE_POINTER,
	VALUE_CODE,   /* a number that only its form gives a meaning: it is no quantity */
	VALUE_STRING, /* an array of char */
	VALUE_BYTES,  /* an array of __u8, or what has no better form */
};

struct layout_field {
	const char *name; /* an identifier that no other field has */
	enum value_kind kind;
	enum value_form form; /* by its type in perf-bpf.h */
	bool is_signed;
	bool is_array;
	u8 size;   /* of one element: 1, 2, 4 or 8 */
	u8 bits;   /* of a bitfield, or 0 */
	u32 count; /* of elements; 0 for a flexible array, which only the last field can be */
	u64 bit_offset;
	const struct btf_type *enumeration;
	const char *typedef_name; /* the one that it was declared with, or "" */
	u32 parent, member;	  /* the struct that it is in, or 0, and its index there */
};

struct layout {
	const struct btf *btf; /* which must outlive it */
	u32 size;	       /* every field but a flexible array lies within it */
	VEC(struct layout_field) fields;
	struct arena names;
};

/*
 * The names start with @prefix. If that is "" and the type is no struct, the one field is called
 * @name. Call layout__exit() whatever the result.
 */
int layout__init(struct layout *layout, const struct btf *btf, u32 type_id, const char *prefix,
		 const char *name, struct error *err);
/* One of several values that lie side by side, as a function's arguments do. */
struct layout_member {
	const char *name;
	u32 type; /* 0 for an address */
	u32 offset;
};

int layout__init_members(struct layout *layout, const struct btf *btf,
			 const struct layout_member *members, size_t nr, u32 size,
			 struct error *err);
/* For data without a type: a number if @size is that of one, and else bytes. */
int layout__init_untyped(struct layout *layout, u32 size, const char *name, struct error *err);
void layout__exit(struct layout *layout);

/* Takes a.b for a_b too. Returns NULL if there is none. */
const struct layout_field *layout__find(const struct layout *layout, const char *name);
/* What follows @prefix in one of the field's btf_decl_tag attributes, or NULL. */
const char *layout__tag(const struct layout *layout, const struct layout_field *field,
			const char *prefix);
/* Finds the number that PERF_BPF_COUNTED_BY() names for @field, or sets *@counter to NULL. */
int layout__find_counter(const struct layout *layout, const struct layout_field *field,
			 const struct layout_field **counter, struct error *err);
/* Lists the fields in a hint, and returns the error's code. */
int layout__hint_fields(const struct layout *layout, struct error *err);

/* The element @index of @field in @data, in the machine's order and with its sign extended. */
u64 layout_field__read(const struct layout_field *field, const void *data, u32 index);
/* @room, or what @counter says in @data if that is less. @counter may be NULL. */
u64 layout_field__limit(const struct layout_field *counter, const void *data, u64 room);
/* Whether it is one number, as opposed to an array or a string. */
static inline bool layout_field__is_number(const struct layout_field *field)
{
	return !field->is_array;
}

/* Gives the name and the value of an enum's member @index, or false after the last. */
bool layout__enumerator(const struct layout *layout, const struct layout_field *field, u32 index,
			const char **name, u64 *value);

#endif
