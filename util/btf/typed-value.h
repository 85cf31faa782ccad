/* SPDX-License-Identifier: GPL-2.0-only */
/* Values as users type them, to and from the bytes of a BTF type. */
#ifndef UTIL_BTF_TYPED_VALUE_H
#define UTIL_BTF_TYPED_VALUE_H

#include "util/base/buf.h"
#include "util/base/error.h"

struct btf;

/* Writes an integer of @size bytes that has no type, and so may be signed or unsigned. */
int typed_value__parse_number(const char *text, void *data, u32 size, struct error *err);
/* Writes an integer, a bool, an enum, a pointer, a string, or an array given with commas. */
int typed_value__parse(const struct btf *btf, u32 type, const char *text, void *data,
		       struct error *err);
/* Adds the value in the form that is parsed. Returns false, and adds nothing, for other types. */
bool typed_value__print(const struct btf *btf, u32 type, const void *data, struct buf *out);
/* Adds the type as C writes it. */
void typed_value__print_type(const struct btf *btf, u32 type, struct buf *out);

#endif
