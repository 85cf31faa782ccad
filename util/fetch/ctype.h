/* SPDX-License-Identifier: GPL-2.0-only */
/* One interface to C types, whether DWARF or BTF describes them. */
#ifndef UTIL_FETCH_CTYPE_H
#define UTIL_FETCH_CTYPE_H

#include <elfutils/libdw.h>

#include "util/base/buf.h"

/* Limits recursion through types, which can form a loop in damaged input. */
#define CTYPE_DEPTH_MAX 32

struct btf;

struct ctype {
	const struct ctype_ops *ops; /* NULL if the type is not known */
	union {
		struct {
			Dwarf_Die die; /* zeroed for void */
			u32 dimension; /* number of array dimensions already indexed */
		};
		struct {
			const struct btf *btf;
			u32 id;
			u32 pointers; /* levels of pointer to add to the type @id */
		};
		struct {
			u8 size;
			bool is_signed;
		};
	};
};

enum ctype_kind {
	CTYPE_VOID, /* also any other type that has no value */
	CTYPE_INTEGER,
	CTYPE_FLOAT,
	CTYPE_POINTER,
	CTYPE_ARRAY,
	CTYPE_STRUCT, /* also a union or a class */
};

/* The properties of a type, with typedefs and qualifiers removed. */
struct ctype_shape {
	enum ctype_kind kind;
	u64 size;
	bool is_signed;
	bool reference;	     /* a C++ reference: a pointer whose members are named with a dot */
	bool has_methods;    /* a C++ class, which may not be passed as a C struct is */
	u64 count;	     /* number of array elements; 0 for a flexible array */
	struct ctype target; /* the pointee, the array's element, or the struct itself */
};

struct ctype_member {
	const char *name; /* NULL or "" for an anonymous struct or a base class */
	struct ctype type;
	u64 bit_offset;
	u32 bit_size; /* 0 unless it is a bit field */
};

struct ctype_ops {
	struct ctype_shape (*shape)(struct ctype type);
	/*
	 * Gets member @index of @type, which must be the target of a CTYPE_STRUCT shape. Returns
	 * false if there is no such member.
	 */
	bool (*member)(struct ctype type, u32 index, struct ctype_member *member);
	void (*spell)(struct ctype type, struct buf *out, int depth);
};

/* Returns the declared type of the variable @die, or the return type of the function @die. */
struct ctype ctype__of_die(Dwarf_Die *die);
struct ctype ctype__of_btf(const struct btf *btf, u32 id);
/* Looks up a type by its @name as a tracefs format prints it, such as "const char *". */
struct ctype ctype__of_btf_name(const struct btf *btf, const char *name);

/* Returns an integer type of which only size and sign are known, as for a USDT argument. */
struct ctype ctype__of_integer(u8 size, bool is_signed);

static inline struct ctype_shape ctype__shape(struct ctype type)
{
	return type.ops->shape(type);
}

#endif
