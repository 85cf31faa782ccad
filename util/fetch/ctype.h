/* SPDX-License-Identifier: GPL-2.0-only */
/* A C type, from DWARF or from BTF. */
#ifndef UTIL_FETCH_CTYPE_H
#define UTIL_FETCH_CTYPE_H

#include <elfutils/libdw.h>

#include "util/base/buf.h"

/* Bounds the walk through types, which in damaged input may loop. */
#define CTYPE_DEPTH_MAX 32

struct btf;

struct ctype {
	const struct ctype_ops *ops; /* NULL if the type is not known */
	union {
		struct {
			Dwarf_Die die; /* all zeroes for void */
			u32 dimension; /* how many of an array's are indexed already */
		};
		struct {
			const struct btf *btf;
			u32 id;
			u32 pointers; /* how many stars to add to that type */
		};
		struct {
			u8 size;
			bool is_signed;
		};
	};
};

enum ctype_kind {
	CTYPE_VOID, /* and whatever else has no value */
	CTYPE_INTEGER,
	CTYPE_FLOAT,
	CTYPE_POINTER,
	CTYPE_ARRAY,
	CTYPE_STRUCT, /* or a union or a class */
};

/* What is behind the typedefs and qualifiers. */
struct ctype_shape {
	enum ctype_kind kind;
	u64 size;
	bool is_signed;
	bool reference;	     /* a C++ pointer whose members are named with a dot */
	bool has_methods;    /* so C's rules for passing it may not hold */
	u64 count;	     /* of an array's elements; 0 if it is open */
	struct ctype target; /* what is pointed at, an array's element, or the struct itself */
};

struct ctype_member {
	const char *name; /* NULL or "" for an unnamed struct or a base class */
	struct ctype type;
	u64 bit_offset;
	u32 bit_size; /* 0 unless it is a bit field */
};

struct ctype_ops {
	struct ctype_shape (*shape)(struct ctype type);
	/* @type is the target of a struct's shape. False after the last member. */
	bool (*member)(struct ctype type, u32 index, struct ctype_member *member);
	void (*spell)(struct ctype type, struct buf *out, int depth);
};

/* The type that @die, a variable or a function's result, is declared with. */
struct ctype ctype__of_die(Dwarf_Die *die);
struct ctype ctype__of_btf(const struct btf *btf, u32 id);
/* Reads a declaration as the kernel prints it, such as "const char *". */
struct ctype ctype__of_btf_name(const struct btf *btf, const char *name);

/* A number of which no more is known, as a USDT marker has. */
struct ctype ctype__of_integer(u8 size, bool is_signed);

static inline struct ctype_shape ctype__shape(struct ctype type)
{
	return type.ops->shape(type);
}

#endif
