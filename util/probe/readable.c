// SPDX-License-Identifier: GPL-2.0-only
#include "util/probe/readable.h"

#include <stdio.h>

#define CUT_MARK "..."

bool readable__has_format(const struct readable_args *args)
{
	for (size_t i = 0; i < args->nr; i++) {
		if (args->items[i].form)
			return true;
	}
	return false;
}

static bool is_text(const struct probe_trace_arg *arg)
{
	return arg->string || arg->form == FORM_COUNTED || value_form__is_address(arg->form);
}

static u32 shown_size(const struct probe_trace_arg *arg)
{
	return arg->hidden ? 0 : is_text(arg) ? sizeof(u32) : arg->size;
}

u32 readable__offset(const struct readable_args *args, u32 offset)
{
	u32 to = args->start;

	for (u32 i = 0, from = args->start; i < args->nr && from < offset; i++) {
		from += probe_trace_arg__room(&args->items[i]);
		to += shown_size(&args->items[i]);
	}
	return to;
}

static void declare_field(const struct probe_trace_arg *arg, u32 offset, struct buf *out)
{
	const bool is_signed = is_text(arg) || *arg->type == 's';
	char number[8];

	snprintf(number, sizeof(number), "%c%d", is_signed ? 's' : 'u', 8 * arg->size);
	buf__printf(out, "\tfield:%s %s;\toffset:%u;\tsize:%u;\tsigned:%d;\n",
		    is_text(arg)		      ? "__data_loc char[]" :
		    value_form__field_type(arg->form) ?:
							number,
		    arg->name, offset, shown_size(arg), is_signed);
}

/* Adds @arg to a print fmt. An ARG without a form is printed as the kernel would print it. */
static void print_field(const struct probe_trace_arg *arg, struct buf *text, struct buf *values)
{
	buf__printf(text, " %s=", arg->name);
	if (is_text(arg)) {
		buf__printf(text, "%s", value_form__is_address(arg->form) ? "%s" : "\\\"%s\\\"");
		buf__printf(values, ", __get_str(%s)", arg->name);
	} else if (value_form__field_type(arg->form)) {
		value_form__add_print_fmt(arg->form, arg->name, arg->size, text, values);
	} else {
		buf__printf(text, "%s%%%s%c", *arg->type == 'x' ? "0x" : "",
			    arg->size == sizeof(u64) ? "L" : "",
			    *arg->type == 's' ? 'd' : *arg->type);
		buf__printf(values, ", REC->%s", arg->name);
	}
}

void readable__describe(const struct readable_args *args, struct buf *format)
{
	const char *kernels = buf__text(format), *is_return = strstr(kernels, " __probe_ret_ip;");
	const char *last = is_return ?: strstr(kernels, " __probe_ip;");
	struct buf text = {}, values = {};
	u32 offset = args->start;

	if (!last)
		return;
	buf__truncate(format, strchrnul(last, '\n') - kernels);
	buf__printf(format, "\n");
	for (const struct probe_trace_arg *arg = args->items; arg < args->items + args->nr; arg++) {
		if (arg->hidden)
			continue;
		declare_field(arg, offset, format);
		print_field(arg, &text, &values);
		offset += shown_size(arg);
	}
	buf__printf(format, "\nprint fmt: \"%s%s\", %s%s\n", is_return ? "(%lx <- %lx)" : "(%lx)",
		    buf__text(&text),
		    is_return ? "REC->__probe_func, REC->__probe_ret_ip" : "REC->__probe_ip",
		    buf__text(&values));
	format->failed |= text.failed || values.failed;
	buf__exit(&text);
	buf__exit(&values);
}

static u64 read_number(const struct probe_trace_arg *arg, const u8 *field)
{
	u64 value = 0;

	memcpy(&value, field, arg->size);
	return extend_bits(value, arg->bit_size ?: 8 * arg->size, arg->is_signed);
}

/*
 * Returns the length of counted string @number. The hidden length fields are in the same order as
 * their strings. A negative length, such as the result of a failed read(), counts as 0.
 */
static u64 read_length(const struct readable_args *args, const u8 *record, size_t number)
{
	const u8 *field = record + args->start;

	for (const struct probe_trace_arg *arg = args->items; arg < args->items + args->nr; arg++) {
		if (arg->hidden && !number--) {
			const u64 length = read_number(arg, field);

			return arg->is_signed && (s64)length < 0 ? 0 : length;
		}
		field += probe_trace_arg__room(arg);
	}
	return 0;
}

/* Appends @text with each NUL written as \x00, because readers would end the string at a NUL. */
static void add_counted(const u8 *text, size_t len, struct buf *out)
{
	for (const u8 *nul; (nul = memchr(text, '\0', len));
	     len -= nul + 1 - text, text = nul + 1) {
		buf__add(out, text, nul - text);
		buf__add(out, "\\x00", strlen("\\x00"));
	}
	buf__add(out, text, len);
}

static void add_plain_string(const u8 *field, const u8 *record, size_t size, struct buf *out)
{
	u16 loc[2];

	memcpy(loc, field, sizeof(loc));
	if ((size_t)loc[0] + loc[1] <= size)
		buf__add(out, record + loc[0], strnlen((const char *)record + loc[0], loc[1]));
}

bool readable__convert(const struct readable_args *args, const u8 *record, size_t size,
		       struct buf *out)
{
	const struct probe_trace_arg *const end = args->items + args->nr;
	size_t from = args->start, to = args->start, nr_counted = 0;
	bool whole = true;

	for (const struct probe_trace_arg *arg = args->items; arg < end; arg++) {
		from += probe_trace_arg__room(arg);
		to += shown_size(arg);
	}
	buf__add_zeroes(out, to);
	if (out->failed || size < from)
		return false;
	memcpy(out->data, record, args->start);
	from = to = args->start;
	for (const struct probe_trace_arg *arg = args->items; arg < end; arg++) {
		const u8 *field = record + from;
		const size_t text_start = out->len;
		char address[FORM_TEXT_SIZE];
		u64 value = 0;

		if (arg->form == FORM_COUNTED) {
			const u64 len = read_length(args, record, nr_counted++);

			add_counted(field, min(len, (u64)arg->block_size), out);
			buf__add(out, CUT_MARK, len > arg->block_size ? strlen(CUT_MARK) : 0);
			whole &= len <= arg->block_size;
		} else if (value_form__is_address(arg->form)) {
			value_form__address_text(arg->form, field, address);
			buf__add(out, address, strlen(address));
		} else if (arg->string) {
			add_plain_string(field, record, size, out);
		} else {
			memcpy(&value, field, arg->size);
			value = arg->form == FORM_BIG_ENDIAN ?
					swap_bytes(value, (arg->bit_size ?: 8 * arg->size) / 8) :
					value;
		}
		if (is_text(arg)) {
			buf__add_zeroes(out, 1);
			value = text_start | (out->len - text_start) << 16;
		}
		memcpy(out->data + to, &value, shown_size(arg));
		from += probe_trace_arg__room(arg);
		to += shown_size(arg);
	}
	return whole;
}
