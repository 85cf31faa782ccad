// SPDX-License-Identifier: GPL-2.0-only
#include "util/spec/section.h"

#include <stdlib.h>
#include <string.h>

#include "util/base/text.h"
#include "util/spec/words.h"

static int parse_setting(struct section_spec *spec, char *text, struct error *err)
{
	char *value = text, *key = text__trim(strsep(&value, "="));
	const char **slot;

	if (strcmp(key, "exec") == 0) {
		slot = &spec->exec;
	} else if (strcmp(key, "module") == 0) {
		slot = &spec->module;
	} else {
		error__set(err, EINVAL, "unknown setting \"%s\"", key);
		return error__hint(err, "exec=PATH or module=NAME may stand before the \";\"");
	}
	if (*slot)
		return error__set(err, EINVAL, "%s= is given twice", key);
	*slot = value ? text__trim(value) : "";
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

static int parse_point(struct perf_probe_point *point, char *text, struct error *err)
{
	char *suffix = text, *offset = strsep(&suffix, "%");

	point->function = strsep(&offset, "+");
	point->retprobe = suffix;
	if (!*point->function || point->function[strspn(point->function, WORD_CHARS ".$")] ||
	    (suffix && strcmp(suffix, "return") != 0) ||
	    (offset && !text__to_u64(offset, &point->offset))) {
		error__set(err, EINVAL, "cannot read the probe point");
		return error__hint(err, "write FUNCTION, FUNCTION+OFFSET or FUNCTION%%return");
	}
	if (point->retprobe && point->offset)
		return error__set(err, EINVAL, "a return probe takes no offset");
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
			       parse_point(&spec->point, text__trim(point), err);
	}
	if (!*text || text[words__tracepoint_length(text)]) {
		error__set(err, EINVAL, "does not say where the program runs");
		return error__hint(err,
				   "write NAME=FUNCTION, exec=PATH;NAME=FUNCTION or SYS:EVENT");
	}
	if (spec->exec || spec->module)
		return error__set(err, EINVAL, "a tracepoint takes neither exec= nor module=");
	spec->kind = SECTION_TRACEPOINT;
	spec->name = text;
	return 0;
}

int section_spec__parse(struct section_spec *spec, const char *section, struct error *err)
{
	char *rest;

	*spec = (struct section_spec){ .storage = strdup(section) };
	if (!spec->storage)
		return error__nomem(err);
	for (rest = spec->storage; strchr(rest, ';');) {
		char *setting = strsep(&rest, ";");

		rest = text__trim(rest);
		if (!*rest)
			return parse_main(spec, text__trim(setting), err);
		if (parse_setting(spec, setting, err))
			return error__code(err);
	}
	return parse_main(spec, text__trim(rest), err);
}

void section_spec__exit(struct section_spec *spec)
{
	free(spec->storage);
	*spec = (struct section_spec){};
}
