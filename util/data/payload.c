// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/payload.h"

u64 payload__number(const u8 *data, size_t size, bool is_signed)
{
	u64 value = 0, sign = 1ULL << (8 * size - 1);

	/* The common sizes apart, so that each is one load. */
	if (size == sizeof(u64))
		memcpy(&value, data, sizeof(u64));
	else if (size == sizeof(u32))
		memcpy(&value, data, sizeof(u32));
	else
		memcpy(&value, data, size);
	return is_signed ? (value ^ sign) - sign : value;
}

bool payload__field(const struct sample *sample, const struct tep_format_field *field,
		    struct field_bytes *bytes)
{
	u64 start = (u32)field->offset, len = (u32)field->size;

	if (!sample->raw || start + len > sample->raw_size)
		return false;
	if (field->flags & TEP_FIELD_IS_DYNAMIC) {
		u32 place;

		if (len != sizeof(place))
			return false;
		place = payload__number(sample->raw + start, len, false);
		start = (place & 0xffff) + (field->flags & TEP_FIELD_IS_RELATIVE ? start + len : 0);
		len = place >> 16;
		if (start + len > sample->raw_size)
			return false;
	} else if (!len) {
		/* A flexible array takes the rest. */
		len = sample->raw_size - start;
	}
	*bytes = (struct field_bytes){ sample->raw + start, len };
	return true;
}

bool payload__is_whole(const struct sample *sample)
{
	struct field_bytes bytes;

	for (const struct tep_format_field *field = sample->event->format->format.fields; field;
	     field = field->next) {
		if (!payload__field(sample, field, &bytes))
			return false;
	}
	return true;
}

bool field__is_string(const struct tep_format_field *field)
{
	return (field->flags & TEP_FIELD_IS_STRING) && strstr(field->type, "char") &&
	       !strstr(field->type, "unsigned") && !strchr(field->type, '*');
}

bool field__is_number(const struct tep_format_field *field)
{
	return !(field->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC)) &&
	       (field->size == 1 || field->size == 2 || field->size == 4 || field->size == 8);
}
