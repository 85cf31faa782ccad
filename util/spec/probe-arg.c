// SPDX-License-Identifier: GPL-2.0-only
#include "util/spec/probe-arg.h"

#include <string.h>

#include "util/base/text.h"
#include "util/spec/words.h"

#define INDEX_MAX (1 << 24)

static size_t identifier_length(const char *text)
{
	return strspn(text, DIGITS) ? 0 : strspn(text, WORD_CHARS);
}

static int bad_expression(struct error *err)
{
	error__set(err, EINVAL, "cannot read it");
	return error__hint(
		err,
		"write [NAME=]EXPR[:TYPE], with no spaces; EXPR is like len, req->buf[2], %%di or $retval");
}

static int take_identifier(const char **text, const char **word, struct arena *arena,
			   struct error *err)
{
	size_t len = identifier_length(*text);

	if (!len)
		return bad_expression(err);
	*word = arena__copy(arena, *text, len);
	*text += len;
	return *word ? 0 : error__nomem(err);
}

static int parse_length(struct perf_probe_arg *arg, char *text, struct arena *arena,
			struct error *err);

static const struct {
	const char *name;
	struct probe_arg_type type;
} named_types[] = {
	{ "symbol", { 'x', 8, FORM_SYMBOL } },	 { "errno", { 's', 0, FORM_ERRNO } },
	{ "result", { 's', 0, FORM_RESULT } },	 { "be16", { 'u', 2, FORM_BIG_ENDIAN } },
	{ "be32", { 'u', 4, FORM_BIG_ENDIAN } }, { "be64", { 'u', 8, FORM_BIG_ENDIAN } },
	{ "ipv4", { 'x', 4, FORM_IPV4 } },	 { "ipv6", { 'x', 0, FORM_IPV6 } },
};

static int parse_type(struct perf_probe_arg *arg, char *text, struct arena *arena,
		      struct error *err)
{
	static const char *const widths[] = { "", "8", "16", "32", "64" };
	char *length = strchr(text, '(');

	if (length && (text__after(text, "string(") || text__after(text, "ustring("))) {
		*length++ = '\0';
		if (parse_length(arg, length, arena, err))
			return error__code(err);
	}
	for (size_t i = 0; i < ARRAY_SIZE(named_types); i++) {
		if (strcmp(text, named_types[i].name) == 0) {
			arg->type = named_types[i].type;
			return 0;
		}
	}
	if (strcmp(text, "string") == 0 || strcmp(text, "ustring") == 0) {
		arg->type.format = PROBE_FORMAT_STRING;
		arg->user |= *text == 'u';
		return 0;
	}
	for (size_t i = 0; *text && strchr("usx", *text) && i < ARRAY_SIZE(widths); i++) {
		if (strcmp(text + 1, widths[i]) == 0) {
			arg->type =
				(struct probe_arg_type){ .format = *text, .size = (1 << i) / 2 };
			return 0;
		}
	}
	error__set(err, EINVAL, "unknown type \"%s\"", text);
	return error__hint(
		err,
		"the types are u8 to u64, s8 to s64, x8 to x64, be16 to be64, string, string(LENGTH), symbol, errno, result, ipv4 and ipv6");
}

static int take_index(const char **text, s32 *index, struct error *err)
{
	bool negative = **text == '-';
	const char *digits = *text + negative;
	size_t len = strspn(digits, WORD_CHARS);
	char number[24] = "";
	u64 value;

	if (len < sizeof(number))
		memcpy(number, digits, len);
	if (digits[len] != ']' || !text__to_u64(number, &value))
		return error__set(err, EINVAL, "an index must be a number between [ and ]");
	if (value > INDEX_MAX)
		return error__set(err, ERANGE, "an index can be %d at most", INDEX_MAX);
	*index = negative ? -(s32)value : (s32)value;
	*text = digits + len + 1;
	return 0;
}

static int parse_steps(struct perf_probe_arg *arg, const char *text, struct arena *arena,
		       struct error *err)
{
	while (*text) {
		struct probe_arg_step *step;
		char first = *text;

		if (arg->nr_steps == PROBE_ARG_STEPS_MAX)
			return error__set(err, E2BIG, "more than %d members and indices",
					  PROBE_ARG_STEPS_MAX);
		step = &arg->steps[arg->nr_steps++];
		step->arrow = text__after(text, "->");
		if (!step->arrow && first != '.' && first != '[')
			return bad_expression(err);
		text += step->arrow ? 2 : 1;
		if (first == '[' ? take_index(&text, &step->index, err) :
				   take_identifier(&text, &step->member, arena, err))
			return error__code(err);
	}
	return 0;
}

static int parse_special(struct perf_probe_arg *arg, struct error *err)
{
	u64 number;

	if (text__to_u64(text__after(arg->var, "arg") ?: "", &number)) {
		arg->kind = PROBE_ARG_NUMBERED;
		arg->number = min(number, (u64)UINT32_MAX);
		return number ? 0 : error__set(err, EINVAL, "the first parameter is $arg1");
	}
	if (strcmp(arg->var, "retval") == 0) {
		arg->kind = PROBE_ARG_RETVAL;
		return 0;
	}
	if (strcmp(arg->var, "params") != 0 && strcmp(arg->var, "vars") != 0) {
		error__set(err, EINVAL, "there is no $%s", arg->var);
		return error__hint(
			err, "there are $retval, $params and $vars, and $arg1, $arg2 and so on");
	}
	arg->kind = *arg->var == 'p' ? PROBE_ARG_PARAMS : PROBE_ARG_VARS;
	if (arg->name || arg->nr_steps || arg->type.format)
		return error__set(
			err, EINVAL,
			"$%s stands for several values, and takes no name, member or type",
			arg->var);
	return 0;
}

static int parse_expression(struct perf_probe_arg *arg, const char *text, struct arena *arena,
			    struct error *err)
{
	char sigil = *text;

	text += sigil == '$' || sigil == '%';
	if (take_identifier(&text, &arg->var, arena, err) || parse_steps(arg, text, arena, err))
		return error__code(err);
	if (sigil == '$')
		return parse_special(arg, err);
	arg->kind = sigil == '%' ? PROBE_ARG_REGISTER : PROBE_ARG_VARIABLE;
	if (sigil == '%' && arg->nr_steps)
		return error__set(err, EINVAL, "a register has no members or elements");
	return 0;
}

/* Parses the LENGTH of :string(LENGTH). @text starts after the opening parenthesis. */
static int parse_length(struct perf_probe_arg *arg, char *text, struct arena *arena,
			struct error *err)
{
	struct perf_probe_arg length = {};
	char *end = strchr(text, ')');
	u64 number;

	if (!end || end[1] || end == text)
		return error__set(err, EINVAL, "write string(LENGTH), with no spaces");
	*end = '\0';
	if (text__to_u64(text, &number)) {
		length.kind = PROBE_ARG_CONSTANT;
		length.number = min(number, (u64)UINT32_MAX);
	} else if (parse_expression(&length, text, arena, err)) {
		return error__prefix(err, "its length");
	}
	if (length.kind == PROBE_ARG_PARAMS || length.kind == PROBE_ARG_VARS)
		return error__set(err, EINVAL, "its length must be one value");
	arg->length = arena__copy(arena, &length, sizeof(length));
	return arg->length ? 0 : error__nomem(err);
}

/*
 * Removes a trailing @user. perf's manual puts it after the type, but perf's parser expects it
 * before the type, so both are accepted.
 */
static void cut_user(struct perf_probe_arg *arg, char *text)
{
	if (arg->user || !text__ends_with(text, "@user"))
		return;
	arg->user = true;
	*strrchr(text, '@') = '\0';
}

static int parse_parts(struct perf_probe_arg *arg, char *text, struct arena *arena,
		       struct error *err)
{
	char *type;

	if (strchr(text, '=')) {
		arg->name = strsep(&text, "=");
		if (!*arg->name || arg->name[identifier_length(arg->name)])
			return error__set(err, EINVAL, "\"%s\" cannot be the name of a field",
					  arg->name);
		if (strlen(arg->name) > PROBE_ARG_NAME_MAX)
			return error__set(err, ENAMETOOLONG, "its name is over %d characters long",
					  PROBE_ARG_NAME_MAX);
	}
	cut_user(arg, text);
	type = text;
	strsep(&type, ":");
	cut_user(arg, text);
	if (type && parse_type(arg, type, arena, err))
		return error__code(err);
	return parse_expression(arg, text, arena, err);
}

int perf_probe_arg__parse(struct perf_probe_arg *arg, const char *text, struct arena *arena,
			  struct error *err)
{
	char *copy = arena__strdup(arena, text);

	*arg = (struct perf_probe_arg){ .text = arena__strdup(arena, text) };
	if (!copy || !arg->text)
		return error__nomem(err);
	return parse_parts(arg, copy, arena, err) ? error__prefix(err, "argument \"%s\"", text) : 0;
}
