/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a value means beyond its bits: an ARG's TYPE, or one of the types of perf-bpf.h.
 *
 * A recording has an IP address as text and a big-endian number in the machine's order, so that
 * every reader, filter and sort gets them right. An error or an address in code stays a number. Its
 * field is declared with the type of perf-bpf.h, by which our readers know it.
 */
#ifndef UTIL_SPEC_VALUE_FORM_H
#define UTIL_SPEC_VALUE_FORM_H

#include "util/base/buf.h"

enum value_form {
	FORM_PLAIN,
	FORM_SYMBOL,
	FORM_ERRNO,  /* an error, with either sign */
	FORM_RESULT, /* an error only if it is negative */
	FORM_BIG_ENDIAN,
	FORM_IPV4,
	FORM_IPV6,
	FORM_COUNTED, /* a string whose length is given, and which need not end in a NUL */
};

#define IPV4_SIZE 4
#define IPV6_SIZE 16
/* For an IP address or an error, with its NUL. */
#define FORM_TEXT_SIZE 48

/* That of a type of perf-bpf.h, or else FORM_PLAIN. */
enum value_form value_form__of_type(const char *name);
/* For people. NULL for FORM_PLAIN. */
const char *value_form__describe(enum value_form form);
/* The type to declare its field with, or NULL for the plain one. */
const char *value_form__field_type(enum value_form form);
/* For such a field of @size bytes: adds its part of a print fmt to @text, and to the @args. */
void value_form__add_print_fmt(enum value_form form, const char *field, u8 size, struct buf *text,
			       struct buf *args);

/* These return @text, which has FORM_TEXT_SIZE bytes. @address is in the network's order. */
const char *value_form__address_text(enum value_form form, const void *address, char *text);
/* Returns NULL unless @value is an error that has a name. */
const char *value_form__error_text(enum value_form form, s64 value, char *text);
/* Reads one such as ENOENT or -ENOENT at the start of @text. Returns its length, or 0. */
size_t value_form__read_error(const char *text, s64 *value);

static inline bool value_form__is_address(enum value_form form)
{
	return form == FORM_IPV4 || form == FORM_IPV6;
}

/* Reverses the low @size bytes. */
static inline u64 swap_bytes(u64 value, u8 size)
{
	return __builtin_bswap64(value) >> (64 - 8 * size);
}

#endif
