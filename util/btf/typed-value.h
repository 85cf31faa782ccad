/* SPDX-License-Identifier: GPL-2.0-only */
/* Converts between values as users type them and the bytes of a BTF type. */
#ifndef UTIL_BTF_TYPED_VALUE_H
#define UTIL_BTF_TYPED_VALUE_H

#include "util/base/buf.h"
#include "util/base/error.h"

struct btf;

/* Parses @text into an untyped integer of @size bytes at @data. It may be signed or unsigned. */
int typed_value__parse_number(const char *text, void *data, u32 size, struct error *err);
/*
 * Parses @text into @data, which has the BTF type @type. The type can be an integer, a bool, an
 * enum, a pointer, a string, or an array whose elements are separated by commas.
 */
int typed_value__parse(const struct btf *btf, u32 type, const char *text, void *data,
		       struct error *err);
/*
 * Appends the value at @data to @out, in the syntax of typed_value__parse(). A string is quoted,
 * and a long array is shortened. For any other type, appends nothing and returns false.
 */
bool typed_value__print(const struct btf *btf, u32 type, const void *data, struct buf *out);
/* Appends the name of @type to @out, in C syntax. */
void typed_value__print_type(const struct btf *btf, u32 type, struct buf *out);

#endif
