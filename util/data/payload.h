/* SPDX-License-Identifier: GPL-2.0-only */
/* Bounds-checked access to the fields in a tracepoint sample's raw data (PERF_SAMPLE_RAW). */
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

/*
 * Points @bytes at the value of @field in @sample. Returns false if the field, or the data of a
 * dynamic field, lies outside the raw data.
 */
bool payload__field(const struct sample *sample, const struct tep_format_field *field,
		    struct field_bytes *bytes);
/* Returns whether every field lies inside the raw data. The event of @sample must have a format. */
bool payload__is_whole(const struct sample *sample);

/*
 * Like payload__is_whole(), but also checks that libtraceevent can print @sample without dividing
 * by zero or using an absurd length.
 */
bool payload__is_printable(const struct sample *sample);

/* Reads a little-endian number of @size bytes, from 1 to 8. */
u64 payload__number(const u8 *data, size_t size, bool is_signed);

/* Returns whether @field is an array of char. Unlike libtraceevent, this excludes arrays of u8. */
bool field__is_string(const struct tep_format_field *field);
bool field__is_number(const struct tep_format_field *field);

/* Returns how to show @field: as a symbol, as an error, or plain. Recordings have no other form. */
static inline enum value_form field__form(const struct tep_format_field *field)
{
	return field__is_number(field) ? value_form__of_type(field->type) : FORM_PLAIN;
}

static inline size_t field_bytes__strlen(const struct field_bytes *bytes)
{
	return strnlen((const char *)bytes->data, bytes->len);
}

#endif
