// SPDX-License-Identifier: GPL-2.0-only
#include "util/btf/typed-value.h"

#include <bpf/btf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/base/text.h"
#include "util/btf/btf-type.h"

#define ITEMS_SHOWN 8

enum sign {
	SIGN_UNSIGNED,
	SIGN_SIGNED,
	SIGN_EITHER,
};

static int parse_integer(const char *text, void *data, u32 size, enum sign sign, struct error *err)
{
	const u64 all = UINT64_MAX >> (64 - 8 * size), half = all / 2;
	const u64 highest = sign == SIGN_SIGNED ? half : all;
	const u64 lowest = sign == SIGN_UNSIGNED ? 0 : half + 1;
	bool negative = *text == '-';
	u64 value;

	if (!text__to_u64(text + (negative || *text == '+'), &value) ||
	    value > (negative ? lowest : highest))
		return error__set(err, ERANGE,
				  "\"%s\" is not a whole number from %s%" PRIu64 " to %" PRIu64,
				  text, lowest ? "-" : "", lowest, highest);
	value = negative ? -value : value;
	memcpy(data, &value, size);
	return 0;
}

int typed_value__parse_number(const char *text, void *data, u32 size, struct error *err)
{
	return parse_integer(text, data, size, SIGN_EITHER, err);
}

/* Like btf_type__resolve(), but returns void instead of NULL. */
static const struct btf_type *resolve(const struct btf *btf, u32 type)
{
	return btf_type__resolve(btf, &type) ?: btf__type_by_id(btf, 0);
}

/* Returns the size of @t, or 0 if it is not a number of at most 64 bits. */
static u32 number_size(const struct btf_type *t)
{
	if (btf_is_ptr(t))
		return sizeof(u64);
	return (btf_is_int(t) || btf_is_any_enum(t)) && t->size <= sizeof(u64) ? t->size : 0;
}

/* An enum accepts either sign, because BTF from before clang 15 does not record its sign. */
static enum sign sign_of(const struct btf_type *t)
{
	if (btf_is_any_enum(t))
		return SIGN_EITHER;
	return btf_is_int(t) && (btf_int_encoding(t) & BTF_INT_SIGNED) ? SIGN_SIGNED :
									 SIGN_UNSIGNED;
}

static bool is_bool(const struct btf_type *t)
{
	return btf_is_int(t) && (btf_int_encoding(t) & BTF_INT_BOOL);
}

static int parse_enum(const struct btf *btf, const struct btf_type *t, const char *text, void *data,
		      struct error *err)
{
	struct buf names = {};
	int ret = typed_value__parse_number(text, data, t->size, err);

	for (u32 i = 0; ret && i < btf_vlen(t); i++) {
		u64 value;
		const char *name = btf_type__enumerator(btf, t, i, &value);

		buf__add_item(&names, name);
		if (strcmp(name, text) == 0) {
			memcpy(data, &value, t->size);
			ret = 0;
		}
	}
	if (ret)
		error__hint(err, "it also takes the names %s", buf__text(&names));
	buf__exit(&names);
	return ret;
}

static int parse_scalar(const struct btf *btf, const struct btf_type *t, const char *text,
			void *data, struct error *err)
{
	if (btf_is_any_enum(t))
		return parse_enum(btf, t, text, data, err);
	if (!is_bool(t))
		return parse_integer(text, data, number_size(t), sign_of(t), err);
	return text__to_bool(text, data) ?
		       0 :
		       error__set(err, EINVAL, "\"%s\" is neither true nor false", text);
}

/* Parses a comma-separated list. As in C, the remaining elements are zero. */
static int parse_list(const struct btf *btf, const struct btf_type *item, u32 count, char *text,
		      char *data, struct error *err)
{
	const size_t size = number_size(item);

	memset(data, 0, count * size);
	for (u32 i = 0; text; i++) {
		if (i == count)
			return error__set(err, E2BIG, "it has room for %u values", count);
		if (parse_scalar(btf, item, text__trim(strsep(&text, ",")), data + i * size, err))
			return error__code(err);
	}
	return 0;
}

/* Returns the element type of the array @type. Any other type counts as one element of itself. */
static const struct btf_type *items_of(const struct btf *btf, u32 type, u32 *count, bool *string)
{
	const struct btf_type *t = resolve(btf, type);
	const struct btf_type *item = btf_is_array(t) ? resolve(btf, btf_array(t)->type) : t;

	*count = btf_is_array(t) ? btf_array(t)->nelems : 1;
	*string = btf_is_array(t) && *count && btf_type__is_char(btf, item);
	return item;
}

int typed_value__parse(const struct btf *btf, u32 type, const char *text, void *data,
		       struct error *err)
{
	bool string;
	u32 count;
	const struct btf_type *item = items_of(btf, type, &count, &string);
	char *copy;
	int ret;

	if (!number_size(item)) {
		error__set(err, EINVAL, "its type is no number, string or array of numbers");
		return error__hint(err, "set its parts, as in NAME.MEMBER=1 or NAME[0]=1");
	}
	if (string && strlen(text) >= count)
		return error__set(err, E2BIG, "\"%s\" has %zu bytes, and there is room for %u",
				  text, strlen(text), count - 1);
	if (string) {
		strncpy(data, text, count);
		return 0;
	}
	copy = strdup(text);
	if (!copy)
		ret = error__nomem(err);
	else if (count == 1)
		ret = parse_scalar(btf, item, text__trim(copy), data, err);
	else
		ret = parse_list(btf, item, count, copy, data, err);
	free(copy);
	return ret;
}

static void print_scalar(const struct btf *btf, const struct btf_type *t, const void *data,
			 struct buf *out)
{
	const u32 size = number_size(t);
	u64 value = 0, named;

	memcpy(&value, data, size);
	for (u32 i = 0; btf_is_any_enum(t) && i < btf_vlen(t); i++) {
		const char *name = btf_type__enumerator(btf, t, i, &named);

		if (memcmp(&named, &value, size) == 0) {
			buf__printf(out, "%s", name);
			return;
		}
	}
	if (is_bool(t))
		buf__printf(out, "%s", value ? "true" : "false");
	else if (sign_of(t) == SIGN_UNSIGNED)
		buf__printf(out, "%" PRIu64, value);
	else
		buf__printf(out, "%" PRId64, (s64)extend_bits(value, 8 * size, true));
}

bool typed_value__print(const struct btf *btf, u32 type, const void *data, struct buf *out)
{
	bool string;
	u32 count;
	const struct btf_type *item = items_of(btf, type, &count, &string);
	const size_t size = number_size(item);

	if (string)
		buf__printf(out, "\"%.*s\"", (int)count, (const char *)data);
	for (u32 i = 0; !string && size && i < min(count, (u32)ITEMS_SHOWN); i++) {
		print_scalar(btf, item, (const char *)data + i * size, out);
		buf__printf(out, "%s", i + 1 == count ? "" : i + 1 == ITEMS_SHOWN ? ",..." : ",");
	}
	return size;
}

static __printf(2, 0) void add_text(void *out, const char *fmt, va_list args)
{
	char text[256];

	vsnprintf(text, sizeof(text), fmt, args);
	buf__printf(out, "%s", text);
}

void typed_value__print_type(const struct btf *btf, u32 type, struct buf *out)
{
	LIBBPF_OPTS(btf_dump_emit_type_decl_opts, opts, .field_name = "", .strip_mods = true);
	struct buf declaration = {};
	struct btf_dump *dump = btf_dump__new(btf, add_text, &declaration, NULL);
	const char *text, *body, *rest;

	if (dump)
		btf_dump__emit_type_decl(dump, type, &opts);
	btf_dump__free(dump);
	/* btf_dump prints an anonymous type's whole definition, over several lines. Drop it. */
	text = buf__text(&declaration);
	body = strstr(text, " {");
	rest = body ? strrchr(body, '}') : NULL;
	if (rest)
		buf__printf(out, "%.*s%s", (int)(body - text), text,
			    text__after(rest, "} __attribute__((packed))") ?: rest + 1);
	else
		buf__printf(out, "%s", text);
	out->failed |= declaration.failed;
	buf__exit(&declaration);
}
