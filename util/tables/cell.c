// SPDX-License-Identifier: GPL-2.0-only
#include "util/tables/cell.h"

#include <netinet/in.h>
#include <string.h>

#include "util/print/escape.h"

static const char *enum_name(const struct layout *layout, const struct layout_field *field,
			     u64 value)
{
	const char *name;
	u64 other;

	for (u32 i = 0; layout__enumerator(layout, field, i, &name, &other); i++) {
		if (other == value)
			return name;
	}
	return NULL;
}

static void add_number(const struct layout *layout, const struct layout_field *field, u64 value,
		       const char *quote, struct buf *out)
{
	const char *name = field->kind == VALUE_ENUM ? enum_name(layout, field, value) : NULL;
	char text[FORM_TEXT_SIZE];

	if (field->form == FORM_IPV4)
		name = value_form__address_text(FORM_IPV4, &(u32){ htonl(value) }, text);
	else if (field->form)
		name = value_form__error_text(field->form, value, text);
	if (name)
		buf__printf(out, "%s%s%s", quote, name, quote);
	else if (field->kind == VALUE_BOOL)
		buf__printf(out, "%s", value ? "true" : "false");
	else if (field->kind == VALUE_POINTER)
		buf__printf(out, "%s0x%" PRIx64 "%s", quote, value, quote);
	else if (field->is_signed)
		buf__printf(out, "%" PRId64, (s64)value);
	else
		buf__printf(out, "%" PRIu64, value);
}

void cell__add_text(const char *text, size_t len, bool json, struct buf *out)
{
	const size_t start = out->len;

	if (json) {
		escape__json(out, text, len);
		return;
	}
	buf__add(out, text, len);
	escape__terminal_from(out, start);
}

void cell__add(const struct table *table, const struct column *column, const u64 *row, bool json,
	       struct buf *out)
{
	const struct layout *layout = column->in_key ? &table->key : &table->value;
	const struct layout_field *field = column->field;
	const char *quote = json ? "\"" : "";
	const u64 *cell = row + column->at;

	if (field->kind == VALUE_STRING) {
		cell__add_text((const char *)cell, strnlen((const char *)cell, field->count), json,
			       out);
	} else if (field->form == FORM_IPV6) {
		buf__printf(out, "%s%s%s", quote,
			    value_form__address_text(FORM_IPV6, cell, (char[FORM_TEXT_SIZE]){}),
			    quote);
	} else if (field->kind == VALUE_BYTES) {
		buf__printf(out, "%s", quote);
		for (u32 i = 0; i < field->count; i++)
			buf__printf(out, "%02x", ((const u8 *)cell)[i]);
		buf__printf(out, "%s", quote);
	} else if (field->is_array) {
		for (u32 i = 0; i < field->count; i++) {
			buf__printf(out, "%s", i ? "," : json ? "[" : "{");
			add_number(layout, field, cell[i], quote, out);
		}
		buf__printf(out, "%s", json ? "]" : "}");
	} else {
		add_number(layout, field, *cell, quote, out);
	}
}
