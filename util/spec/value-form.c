// SPDX-License-Identifier: GPL-2.0-only
#include "util/spec/value-form.h"

#include <arpa/inet.h>
#include <stdio.h>

#include "util/spec/words.h"

/* errno values are the same on x86-64 and arm64. The kernel's internal ones start at 512. */
#define LAST_ERROR	   EHWPOISON
#define FIRST_KERNEL_ERROR 512
#define LAST_KERNEL_ERROR  (FIRST_KERNEL_ERROR + (int)ARRAY_SIZE(kernel_errors) - 1)

static const char *const kernel_errors[] = {
	"ERESTARTSYS",
	"ERESTARTNOINTR",
	"ERESTARTNOHAND",
	"ENOIOCTLCMD",
	"ERESTART_RESTARTBLOCK",
	"EPROBE_DEFER",
	"EOPENSTALE",
	"ENOPARAM",
	NULL,
	"EBADHANDLE",
	"ENOTSYNC",
	"EBADCOOKIE",
	"ENOTSUPP",
	"ETOOSMALL",
	"ESERVERFAULT",
	"EBADTYPE",
	"EJUKEBOX",
	"EIOCBQUEUED",
	"ERECALLCONFLICT",
	"ENOGRACE",
};

static const struct {
	const char *name;
	enum value_form form;
} types[] = {
	{ "perf_bpf_symbol", FORM_SYMBOL },   { "perf_bpf_errno", FORM_ERRNO },
	{ "perf_bpf_result", FORM_RESULT },   { "perf_bpf_be16", FORM_BIG_ENDIAN },
	{ "perf_bpf_be32", FORM_BIG_ENDIAN }, { "perf_bpf_be64", FORM_BIG_ENDIAN },
	{ "perf_bpf_ipv4", FORM_IPV4 },	      { "perf_bpf_ipv6", FORM_IPV6 },
};

enum value_form value_form__of_type(const char *name)
{
	for (size_t i = 0; *name == 'p' && i < ARRAY_SIZE(types); i++) {
		if (strcmp(name, types[i].name) == 0)
			return types[i].form;
	}
	return FORM_PLAIN;
}

const char *value_form__describe(enum value_form form)
{
	static const char *const words[] = {
		[FORM_SYMBOL] = "symbol",
		[FORM_ERRNO] = "errno",
		[FORM_RESULT] = "result",
		[FORM_BIG_ENDIAN] = "a number, from big-endian",
		[FORM_IPV4] = "ipv4",
		[FORM_IPV6] = "ipv6",
		[FORM_COUNTED] = "string, by its length",
	};

	return words[form];
}

const char *value_form__field_type(enum value_form form)
{
	for (size_t i = 0; form < FORM_BIG_ENDIAN && i < ARRAY_SIZE(types); i++) {
		if (types[i].form == form)
			return types[i].name;
	}
	return NULL;
}

const char *value_form__address_text(enum value_form form, const void *address, char *text)
{
	return inet_ntop(form == FORM_IPV4 ? AF_INET : AF_INET6, address, text, FORM_TEXT_SIZE);
}

static const char *error_name(u64 number)
{
	if (number >= FIRST_KERNEL_ERROR && number <= LAST_KERNEL_ERROR)
		return kernel_errors[number - FIRST_KERNEL_ERROR];
	return number && number <= LAST_ERROR ? strerrorname_np(number) : NULL;
}

const char *value_form__error_text(enum value_form form, s64 value, char *text)
{
	const char *name = error_name(value < 0 ? -(u64)value : (u64)value);

	if (!name || (form != FORM_ERRNO && (form != FORM_RESULT || value > 0)))
		return NULL;
	snprintf(text, FORM_TEXT_SIZE, "%s%s", value < 0 ? "-" : "", name);
	return text;
}

size_t value_form__read_error(const char *text, s64 *value)
{
	const bool negative = *text == '-';
	const size_t len = strspn(text + negative, WORD_CHARS);

	for (int number = 1; number <= LAST_KERNEL_ERROR; number++) {
		const char *name = error_name(number);

		if (name && strlen(name) == len && memcmp(name, text + negative, len) == 0) {
			*value = negative ? -number : number;
			return negative + len;
		}
	}
	return 0;
}

/*
 * Appends the two print fmt arguments that show @field as an errno name or as a number.
 * __print_symbolic() prints a value that its table lacks in hexadecimal, so it gets only the values
 * in the errno ranges. Other values go to a "%.0d" conversion, which prints nothing for 0. All
 * numbers are written unsigned, because libtraceevent compares them that way.
 */
static void add_error_fmt(enum value_form form, const char *field, u8 size, struct buf *args)
{
	const int ranges[][2] = { { -LAST_KERNEL_ERROR, -FIRST_KERNEL_ERROR },
				  { -LAST_ERROR, -1 },
				  { 0, form == FORM_ERRNO ? LAST_ERROR : 0 },
				  { FIRST_KERNEL_ERROR,
				    form == FORM_ERRNO ? LAST_KERNEL_ERROR : 0 } };
	const s64 largest = UINT64_MAX >> (65 - 8 * size);
	struct buf test = {}, table = {};

	for (size_t i = 0; i < ARRAY_SIZE(ranges); i++) {
		const s64 low = max((s64)ranges[i][0], -largest - 1),
			  high = min((s64)ranges[i][1], largest);

		if (low > high)
			continue;
		buf__printf(&test, "%s((REC->%s >= %" PRIu64 ") && (REC->%s <= %" PRIu64 "))",
			    test.len ? " || " : "", field, extend_bits(low, 8 * size, false), field,
			    extend_bits(high, 8 * size, false));
		for (s64 value = low; value <= high; value++) {
			char text[FORM_TEXT_SIZE];

			if (!value_form__error_text(form, value, text))
				snprintf(text, sizeof(text), "%" PRId64, value);
			buf__printf(&table, ", { %" PRIu64 ", \"%s\" }",
				    extend_bits(value, 8 * size, false), text);
		}
	}
	buf__printf(args, ", (%s) ? __print_symbolic(REC->%s%s) : \"\", (%s) ? 0 : REC->%s",
		    buf__text(&test), field, buf__text(&table), buf__text(&test), field);
	args->failed |= test.failed || table.failed;
	buf__exit(&test);
	buf__exit(&table);
}

void value_form__add_print_fmt(enum value_form form, const char *field, u8 size, struct buf *text,
			       struct buf *args)
{
	if (form == FORM_SYMBOL) {
		buf__printf(text, "%%pS");
		buf__printf(args, ", REC->%s", field);
		return;
	}
	buf__printf(text, "%%s%%.0%sd", size == 8 ? "ll" : size == 2 ? "h" : size == 1 ? "hh" : "");
	add_error_fmt(form, field, size, args);
}
