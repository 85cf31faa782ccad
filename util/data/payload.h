/* SPDX-License-Identifier: GPL-2.0-only */
/* The fields in a tracepoint's raw data. */
#ifndef UTIL_DATA_PAYLOAD_H
#define UTIL_DATA_PAYLOAD_H

#include <string.h>

#include <event-parse.h>

#include "util/data/sample.h"
#include "util/spec/value-form.h"

struct field_bytes {
	const u8 *data;
	size_t len;
};

/* False if the field, or what a dynamic one points at, lies outside the sample's raw data. */
bool payload__field(const struct sample *sample, const struct tep_format_field *field,
		    struct field_bytes *bytes);
/* Whether every field lies inside. @sample's event must have a format. */
bool payload__is_whole(const struct sample *sample);

/* And whether libtraceevent can print it, without dividing by 0 or following a wild length. */
bool payload__is_printable(const struct sample *sample);

/* A little-endian number of 1 to 8 bytes. */
u64 payload__number(const u8 *data, size_t size, bool is_signed);

/* An array of char. libtraceevent would take one of u8 for a string too. */
bool field__is_string(const struct tep_format_field *field);
bool field__is_number(const struct tep_format_field *field);

/* That of a symbol or an error. A recording has no other forms. */
static inline enum value_form field__form(const struct tep_format_field *field)
{
	return field__is_number(field) ? value_form__of_type(field->type) : FORM_PLAIN;
}

static inline size_t field_bytes__strlen(const struct field_bytes *bytes)
{
	return strnlen((const char *)bytes->data, bytes->len);
}

#endif
