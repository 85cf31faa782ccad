// SPDX-License-Identifier: GPL-2.0-only
#include "util/spec/section.h"

#include <stdlib.h>
#include <string.h>

#include "util/base/text.h"
#include "util/spec/name-syntax.h"
#include "util/spec/section-target.h"
#include "util/spec/words.h"

/* Parses a boolean setting. Accepts the same words as perf. */
static int parse_switch(const char *key, const char *value, bool *on, struct error *err)
{
	if (value && strcasecmp(value, "y") == 0)
		value = "yes";
	if (value && text__to_bool(strcasecmp(value, "n") == 0 ? "no" : value, on))
		return 0;
	return error__set(err, EINVAL, "%s= takes yes or no", key);
}

static int parse_setting(struct section_spec *spec, char *text, struct error *err)
{
	char *value = text, *key = text__trim(strsep(&value, "="));
	const char **slot;
	bool on = false;

	value = value ? text__trim(value) : NULL;
	if (strcmp(key, "force") == 0)
		return parse_switch(key, value, &spec->point.force, err);
	if (strcmp(key, "inlines") == 0) {
		if (parse_switch(key, value, &on, err))
			return error__code(err);
		spec->point.inlines = on ? PROBE_INLINES_YES : PROBE_INLINES_NO;
		return 0;
	}
	if (strcmp(key, "exec") == 0) {
		slot = &spec->exec;
	} else if (strcmp(key, "module") == 0) {
		slot = &spec->module;
	} else {
		error__set(err, EINVAL, "unknown setting \"%s\"", key);
		return error__hint(err,
				   "exec=, module=, inlines= and force= may stand before a \";\"");
	}
	if (*slot)
		return error__set(err, EINVAL, "%s= is given twice", key);
	*slot = value ?: "";
	return **slot ? 0 : error__set(err, EINVAL, "%s= has no value", key);
}

static int parse_name(struct section_spec *spec, const char *text, struct error *err)
{
	const char *name = text__after(text, PERF_BPF_PROBE_GROUP ":") ?: text;

	if (!*name || name[strspn(name, WORD_CHARS)] || strspn(name, DIGITS)) {
		error__set(err, EINVAL, "\"%s\" cannot be the name of an event", text);
		return error__hint(err, "use letters, digits and _, and start with no digit");
	}
	if (strlen(name) > PROBE_NAME_MAX)
		return error__set(err, ENAMETOOLONG, "the event's name is over %d characters long",
				  PROBE_NAME_MAX);
	spec->name = name;
	return 0;
}

static int parse_main(struct section_spec *spec, char *text, struct error *err)
{
	char *point = strchr(text, '=');

	if (point) {
		*point++ = '\0';
		if (spec->exec && spec->module)
			return error__set(err, EINVAL, "exec= and module= exclude each other");
		spec->kind = spec->exec ? SECTION_UPROBE : SECTION_KPROBE;
		return parse_name(spec, text__trim(text), err) ?:
			       perf_probe_point__parse(&spec->point, point, err);
	}
	spec->unattached = *text == '!';
	text += spec->unattached;
	if (!*text || text[words__tracepoint_length(text)]) {
		error__set(err, EINVAL, "does not say where the program runs");
		return error__hint(
			err,
			"write NAME=FUNCTION, exec=PATH;NAME=FUNCTION or SYS:EVENT, or as for libbpf, such as kprobe/FUNCTION");
	}
	if (spec->exec || spec->module)
		return error__set(err, EINVAL, "a tracepoint takes neither exec= nor module=");
	spec->kind = SECTION_TRACEPOINT;
	spec->name = text;
	return 0;
}

static bool has_key(const char *text, const char *key)
{
	const char *rest = text__after(text + strspn(text, SPACES), key);

	return rest && rest[strspn(rest, SPACES)] == '=';
}

/* Returns whether @text, up to the next semicolon, continues a path instead of being a setting. */
static bool continues_path(const char *text)
{
	const char *end = strchr(text, ';'), *key = text + strspn(text, SPACES);

	key += strspn(key, WORD_CHARS ":");
	return end && end[1 + strspn(end + 1, SPACES)] && key[strspn(key, SPACES)] != '=';
}

/*
 * Returns the semicolon that ends the first setting, or the end of @text. A semicolon inside a
 * path, or inside the brackets of a function name, does not count.
 */
static char *find_setting_end(char *text)
{
	char *end = strchrnul(text, ';');

	if (!has_key(text, "exec") && !has_key(text, "module"))
		return name_syntax__find(text, ";");
	while (*end && continues_path(end + 1))
		end = strchr(end + 1, ';');
	return end;
}

static int parse_perf_section(struct section_spec *spec, char *rest, struct error *err)
{
	for (char *end; *(end = find_setting_end(rest));) {
		char *setting = rest;

		*end = '\0';
		rest = text__trim(end + 1);
		if (!*rest)
			return parse_main(spec, text__trim(setting), err);
		if (parse_setting(spec, setting, err))
			return error__code(err);
	}
	return parse_main(spec, text__trim(rest), err);
}

int section_spec__read(struct section_spec *spec, const char *section, const char *target,
		       struct error *err)
{
	char *text = arena__strdup(&spec->strings, section);

	if (!text)
		return error__nomem(err);
	if (section_spec__take_prefix(spec, text)) {
		spec->unattached = !spec->target && spec->kind != SECTION_SAMPLED;
		if (spec->kind <= SECTION_UPROBE && parse_name(spec, spec->name, err))
			return error__code(err);
	} else if (parse_perf_section(spec, text, err)) {
		return error__code(err);
	}
	if (target) {
		spec->target = target;
		spec->unattached = false;
	}
	return spec->target ? section_spec__aim(spec, err) : 0;
}

int section_spec__parse(struct section_spec *spec, const char *section, const char *program,
			const char *target, struct error *err)
{
	*spec = (struct section_spec){};
	spec->name = arena__strdup(&spec->strings, program);
	return spec->name ? section_spec__read(spec, section, target, err) : error__nomem(err);
}

void section_spec__exit(struct section_spec *spec)
{
	perf_probe_point__exit(&spec->point);
	arena__exit(&spec->strings);
	*spec = (struct section_spec){};
}
