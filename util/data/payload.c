// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/payload.h"

#include <stdlib.h>

u64 payload__number(const u8 *data, size_t size, bool is_signed)
{
	u64 value = 0;

	/* Constant sizes let the compiler turn the common cases into a single load. */
	if (size == sizeof(u64))
		memcpy(&value, data, sizeof(u64));
	else if (size == sizeof(u32))
		memcpy(&value, data, sizeof(u32));
	else
		memcpy(&value, data, size);
	return extend_bits(value, 8 * size, is_signed);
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
		/* A flexible array extends to the end of the raw data. */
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

/*
 * Evaluates a constant or a field as libtraceevent would. Any other expression yields 1, which is
 * safe both as a divisor and as a length.
 */
static u64 simple_value(const struct sample *sample, const struct tep_print_arg *arg)
{
	const struct tep_format_field *field;
	struct field_bytes bytes;

	while (arg && arg->type == TEP_PRINT_TYPE)
		arg = arg->typecast.item;
	if (arg && arg->type == TEP_PRINT_ATOM)
		return strtoull(arg->atom.atom, NULL, 0);
	if (!arg || arg->type != TEP_PRINT_FIELD)
		return 1;
	field = tep_find_any_field(sample->event->format, arg->field.name);
	if (!field || !field__is_number(field) || !payload__field(sample, field, &bytes))
		return 0;
	return payload__number(bytes.data, bytes.len, false);
}

static bool is_safe(const struct sample *sample, const struct tep_print_arg *arg)
{
	switch (arg ? arg->type : TEP_PRINT_NULL) {
	case TEP_PRINT_HEX:
	case TEP_PRINT_HEX_STR:
		return simple_value(sample, arg->hex.size) <= UINT16_MAX;
	case TEP_PRINT_INT_ARRAY:
		return simple_value(sample, arg->int_array.count) <= UINT16_MAX;
	case TEP_PRINT_TYPE:
		return is_safe(sample, arg->typecast.item);
	case TEP_PRINT_FLAGS:
		return is_safe(sample, arg->flags.field);
	case TEP_PRINT_SYMBOL:
		return is_safe(sample, arg->symbol.field);
	case TEP_PRINT_OP:
		/* Check only the condition of ?:, which often guards a division in a branch. */
		if (arg->op.op[0] == '?')
			return is_safe(sample, arg->op.left);
		if ((arg->op.op[0] == '/' || arg->op.op[0] == '%') &&
		    !simple_value(sample, arg->op.right))
			return false;
		return is_safe(sample, arg->op.left) && is_safe(sample, arg->op.right);
	default:
		return true;
	}
}

bool payload__is_printable(const struct sample *sample)
{
	const struct tep_event *format = sample->event->format;

	for (const struct tep_print_arg *arg = format->print_fmt.args;
	     arg && !(format->flags & TEP_EVENT_FL_FAILED); arg = arg->next) {
		if (!is_safe(sample, arg))
			return false;
	}
	return payload__is_whole(sample);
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
