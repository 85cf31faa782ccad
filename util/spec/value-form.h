/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A value's form says how to interpret its bits. The form comes from an ARG's TYPE, or from one of
 * the typedefs in perf-bpf.h.
 *
 * An IP address is recorded as text, and a big-endian number in host byte order, so that every
 * reader, filter and sort handles them correctly. An error code or a code address is recorded as a
 * number. Its field is declared with the typedef from perf-bpf.h, which tells our readers how to
 * print it.
 */
#ifndef UTIL_SPEC_VALUE_FORM_H
#define UTIL_SPEC_VALUE_FORM_H

#include "util/base/buf.h"

enum value_form {
	FORM_PLAIN,
	FORM_SYMBOL,
	FORM_ERRNO,  /* an errno, positive or negative */
	FORM_RESULT, /* an errno if it is negative, and otherwise a plain number */
	FORM_BIG_ENDIAN,
	FORM_IPV4,
	FORM_IPV6,
	FORM_COUNTED, /* a string with an explicit length, which need not end in a NUL */
};

#define IPV4_SIZE 4
#define IPV6_SIZE 16
/* The buffer size for the text of an IP address or an errno, including the NUL. */
#define FORM_TEXT_SIZE 48

/* Returns the form of the perf-bpf.h typedef @name, or FORM_PLAIN for any other name. */
enum value_form value_form__of_type(const char *name);
/* Returns a description of @form to show to the user, or NULL for FORM_PLAIN. */
const char *value_form__describe(enum value_form form);
/* Returns the typedef that a field of @form is declared with, or NULL if it has none. */
const char *value_form__field_type(enum value_form form);
/*
 * Adds a field that has such a typedef to a print fmt. @field is its name, and @size its size in
 * bytes. The conversion is appended to @text, and its arguments to @args.
 */
void value_form__add_print_fmt(enum value_form form, const char *field, u8 size, struct buf *text,
			       struct buf *args);

/*
 * Formats the IP @address, which is in network byte order, into @text. @text must have
 * FORM_TEXT_SIZE bytes. Returns @text.
 */
const char *value_form__address_text(enum value_form form, const void *address, char *text);
/*
 * Formats @value as an errno name into @text, which must have FORM_TEXT_SIZE bytes. Returns @text,
 * or NULL if @value is not an error that has a name.
 */
const char *value_form__error_text(enum value_form form, s64 value, char *text);
/* Parses a name such as ENOENT or -ENOENT at @text into *@value. Returns its length, or 0. */
size_t value_form__read_error(const char *text, s64 *value);

static inline bool value_form__is_address(enum value_form form)
{
	return form == FORM_IPV4 || form == FORM_IPV6;
}

/* Returns the low @size bytes of @value in reverse order. */
static inline u64 swap_bytes(u64 value, u8 size)
{
	return __builtin_bswap64(value) >> (64 - 8 * size);
}

#endif
