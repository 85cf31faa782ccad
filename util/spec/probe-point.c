// SPDX-License-Identifier: GPL-2.0-only
#include "util/spec/probe-point.h"

#include <ctype.h>
#include <string.h>

#include "util/base/text.h"
#include "util/spec/name-syntax.h"
#include "util/spec/words.h"

#define LAST_LINE 100000000

static int bad_point(const struct perf_probe_point *point, struct error *err)
{
	error__set(err, EINVAL, "cannot read the probe point \"%s\"", point->text);
	return error__hint(err, "write FUNC[@SRC][+OFFSET|:LINE|%%return], SRC:LINE or 0xADDRESS");
}

static void unescape(char *text)
{
	char *out = text;

	for (; *text; text++) {
		text += *text == '\\' && text[1];
		*out++ = *text;
	}
	*out = '\0';
}

/*
 * Returns whether @text names a source file. "fs/open.c" and "*.c" do. The symbol version
 * "GLIBC_2.2.5" and the Go method "a/b.(*T).F" do not.
 */
static bool is_source_name(const char *text)
{
	const char *dot = strrchr(text, '.');

	if (strstr(text, ").") || (dot && strpbrk(dot, "){}")) || strstr(text, "[go."))
		return false;
	return strpbrk(text, "/*?") || (dot && isalpha((unsigned char)dot[1]));
}

static int parse_suffix(struct perf_probe_point *point, char sign, const char *text,
			struct error *err)
{
	u64 number;

	if (sign == '%' && strcmp(text, "return") == 0) {
		point->retprobe = true;
		return 0;
	}
	if (sign != '%' && text__ends_with(text, "%return"))
		return error__set(err, EINVAL, "a return probe takes no %s",
				  sign == '+' ? "offset" : "line");
	if (sign == '%' || !text__to_u64(text, &number) || (sign == ':' && number > LAST_LINE))
		return bad_point(point, err);
	if (sign == '+')
		point->offset = number;
	else
		point->line = number;
	return 0;
}

static int parse_place(struct perf_probe_point *point, char *text, struct error *err)
{
	char *at = name_syntax__find(text, "@"), *suffix = name_syntax__find(text, "+:%"), sign;

	/* A + is part of a file name, as in "c++/x.cc", unless a number follows it. */
	while (*suffix == '+' && suffix[1] && !isdigit((unsigned char)suffix[1]) &&
	       (at < suffix || *name_syntax__find(suffix, ":")))
		suffix = name_syntax__find(suffix + 1, "+:%");
	sign = *suffix;
	*suffix = '\0';
	if (sign && parse_suffix(point, sign, suffix + 1, err))
		return error__code(err);
	if (!*text || at == text || (at < suffix && !at[1]))
		return bad_point(point, err);
	if (strncasecmp(text, "0x", 2) == 0 && sign != ':')
		return sign != '+' && text__to_u64(text, &point->offset) ? 0 :
									   bad_point(point, err);
	if (at < suffix && is_source_name(at + 1)) {
		*at = '\0';
		unescape(at + 1);
		point->file = at + 1;
	}
	unescape(text);
	if (sign == ':' && at >= suffix && strchr(text, '.') && is_source_name(text)) {
		point->file = text;
		return point->line ? 0 : error__set(err, EINVAL, "a file's lines count from 1");
	}
	point->function = text;
	return 0;
}

static bool is_there_on_return(const struct perf_probe_arg *arg)
{
	return arg->kind == PROBE_ARG_RETVAL || arg->kind == PROBE_ARG_REGISTER ||
	       arg->kind == PROBE_ARG_CONSTANT;
}

static int parse_arg(struct perf_probe_point *point, const char *text, struct error *err)
{
	struct perf_probe_arg arg;

	if (point->args.nr == PROBE_ARGS_MAX)
		return error__set(err, E2BIG, "more than %d arguments", PROBE_ARGS_MAX);
	if (perf_probe_arg__parse(&arg, text, &point->arena, err))
		return error__code(err);
	if (arg.kind == PROBE_ARG_RETVAL && !point->retprobe && point->timing != TIMING_TO_RETURN) {
		error__set(err, EINVAL, "only a return probe has $retval");
		return error__hint(err, "write FUNC%%return $retval");
	}
	if (arg.length && arg.length->kind == PROBE_ARG_RETVAL && arg.kind != PROBE_ARG_RETVAL &&
	    !point->retprobe)
		return error__set(err, EINVAL, "%s is read on entry, where there is no $retval",
				  text);
	if ((point->retprobe || arg.kind == PROBE_ARG_RETVAL) &&
	    (!is_there_on_return(&arg) || (arg.length && !is_there_on_return(arg.length)))) {
		error__set(err, EINVAL, "a return probe cannot read %s, which is gone by then",
			   text);
		return error__hint(
			err,
			"it has $retval and registers; to keep an argument, put it in a map on entry");
	}
	return vec__append(&point->args, arg) ? error__nomem(err) : 0;
}

int perf_probe_point__parse_args(struct perf_probe_point *point, const char *text,
				 struct error *err)
{
	char *rest = arena__strdup(&point->arena, text), *word;

	if (!rest)
		return error__nomem(err);
	while ((word = strsep(&rest, SPACES))) {
		if (*word && parse_arg(point, word, err))
			return error__code(err);
	}
	return 0;
}

int perf_probe_point__parse(struct perf_probe_point *point, const char *text, struct error *err)
{
	char *place = arena__strdup(&point->arena, text + strspn(text, SPACES)), *rest;

	if (!place)
		return error__nomem(err);
	rest = name_syntax__point_end(place);
	if (*rest)
		*rest++ = '\0';
	point->text = arena__strdup(&point->arena, place);
	if (!point->text)
		return error__nomem(err);
	return parse_place(point, place, err) ?: perf_probe_point__parse_args(point, rest, err);
}

void perf_probe_point__exit(struct perf_probe_point *point)
{
	vec__exit(&point->args);
	arena__exit(&point->arena);
	*point = (struct perf_probe_point){};
}
