/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A layout flattens a BTF type into a list of fields: a.b becomes a_b, and a[1].b becomes a_1_b.
 * This needs no privileges, and treats the BTF as untrusted input.
 */
#ifndef UTIL_BTF_LAYOUT_H
#define UTIL_BTF_LAYOUT_H

#include <bpf/btf.h>

#include "util/base/arena.h"
#include "util/base/error.h"
#include "util/base/vec.h"
#include "util/btf/btf-type.h"
#include "util/spec/value-form.h"

#define LAYOUT_DEPTH_MAX  16 /* nesting of structs, unions and arrays */
#define LAYOUT_FIELDS_MAX 1024
#define LAYOUT_NAME_MAX	  255

/* The prefix of the btf_decl_tag that PERF_BPF_COUNTED_BY() in perf-bpf.h emits. */
#define TAG_COUNTED_BY "perf_bpf:counted_by="

enum value_kind {
	VALUE_INTEGER,
	VALUE_BOOL,
	VALUE_ENUM,
	VALUE_POINTER,
	VALUE_CODE,   /* a number that is not a quantity, such as an errno: see its form */
	VALUE_STRING, /* an array of char */
	VALUE_BYTES,  /* an array of __u8, or a type that fits no other kind */
};

struct layout_field {
	const char *name; /* a C identifier, unique in the layout */
	enum value_kind kind;
	enum value_form form; /* from its perf-bpf.h typedef, if any */
	bool is_signed;
	bool is_array;
	u8 size;   /* bytes in one element: 1, 2, 4 or 8 */
	u8 bits;   /* width of a bitfield, or 0 */
	u32 count; /* number of elements; 0 for a flexible array, which must be last */
	u64 bit_offset;
	const struct btf_type *enumeration;
	const char *typedef_name; /* the typedef that it was declared with, or "" */
	u32 parent, member;	  /* type ID of its struct, or 0; and its index in that struct */
};

struct layout {
	const struct btf *btf; /* must outlive the layout */
	u32 size;	       /* in bytes; covers every field except a flexible array */
	VEC(struct layout_field) fields;
	struct arena names;
};

/*
 * Flattens the type @type_id into @layout. Field names start with @prefix. If @prefix is "" and the
 * type is not a struct, the field is called @name. Call layout__exit() even if this fails.
 */
int layout__init(struct layout *layout, const struct btf *btf, u32 type_id, const char *prefix,
		 const char *name, struct error *err);
/* One of several values that are stored side by side, such as a function's arguments. */
struct layout_member {
	const char *name;
	u32 type; /* BTF type ID, or 0 for an untyped address */
	u32 offset;
};

int layout__init_members(struct layout *layout, const struct btf *btf,
			 const struct layout_member *members, size_t nr, u32 size,
			 struct error *err);
/*
 * Makes a layout for untyped data: one field @name, a number if @size is 1, 2, 4 or 8, else bytes.
 */
int layout__init_untyped(struct layout *layout, u32 size, const char *name, struct error *err);
void layout__exit(struct layout *layout);

/* Returns the field @name, or NULL. The name a_b may also be written a.b. */
const struct layout_field *layout__find(const struct layout *layout, const char *name);
/* Returns the text after @prefix in a btf_decl_tag of @field, or NULL if there is no such tag. */
const char *layout__tag(const struct layout *layout, const struct layout_field *field,
			const char *prefix);
/*
 * Sets *@counter to the field that PERF_BPF_COUNTED_BY() names for @field, or to NULL if @field has
 * no such tag. Fails unless @field is an array and the counter is a number.
 */
int layout__find_counter(const struct layout *layout, const struct layout_field *field,
			 const struct layout_field **counter, struct error *err);
/* Adds a hint to @err that lists the fields of @layout. Returns @err's code. */
int layout__hint_fields(const struct layout *layout, struct error *err);

/* Returns element @index of @field in @data, in host byte order and sign-extended if signed. */
u64 layout_field__read(const struct layout_field *field, const void *data, u32 index);
/*
 * Returns the value of @counter in @data, limited to the range from 0 to @room. Returns @room if
 * @counter is NULL.
 */
u64 layout_field__limit(const struct layout_field *counter, const void *data, u64 room);
/* Returns whether @field is a single number, rather than an array or a string. */
static inline bool layout_field__is_number(const struct layout_field *field)
{
	return !field->is_array;
}

/* Gets the name and value of member @index of the enum @field. Returns false after the last. */
bool layout__enumerator(const struct layout *layout, const struct layout_field *field, u32 index,
			const char **name, u64 *value);

#endif
