// SPDX-License-Identifier: GPL-2.0-only
/*
 * A path may contain commas, slashes and colons, which also separate events, terms and modifiers.
 * So each event is first parsed as one of perf's events, and is treated as a path only if that
 * fails. The path extends to the first .o, .obj or .c that is followed by the end of the text, a
 * comma, terms or modifiers.
 */
#include "util/spec/event-spec.h"

#include <linux/hw_breakpoint.h>
#include <string.h>
#include <unistd.h>

#include "util/base/text.h"
#include "util/spec/event-names.h"
#include "util/spec/section-event.h"
#include "util/spec/section.h"
#include "util/spec/words.h"

#define MODIFIERS "ukhp"

/* Advances *@text past a run of characters in @accept, and returns a copy of that run. */
static char *take_span(const char **text, const char *accept)
{
	size_t len = strspn(*text, accept);

	*text += len;
	return strndup(*text - len, len);
}

static bool at_event_end(const char *text)
{
	text += strspn(text, SPACES);
	return !*text || *text == ',';
}

/* Returns the text after the /TERMS/ at the start of @text, or NULL if there are no terms. */
static const char *skip_terms(const char *text)
{
	const char *end = *text == '/' ? strchr(text + 1, '/') : NULL;

	return end ? end + 1 : NULL;
}

/*
 * Returns whether @text can follow an event's name: [/TERMS/][:][MODIFIERS], then a comma or the
 * end. @modifiers lists the letters that are allowed.
 */
static bool is_tail_with(const char *text, const char *modifiers)
{
	const char *rest = skip_terms(text);

	if (!rest && *text != ':')
		return at_event_end(text);
	text = rest ?: text;
	text += *text == ':';
	return at_event_end(text + strspn(text, modifiers));
}

/* Accepts any letter as a modifier, so that a wrong one is reported as a bad modifier. */
static bool is_tail(const char *text)
{
	return is_tail_with(text, LETTERS);
}

static const char *find_path_end(const char *text, const char *modifiers)
{
	static const char *const suffixes[] = { ".o", ".obj", ".c" };

	for (const char *dot = strchr(text, '.'); dot; dot = strchr(dot + 1, '.')) {
		for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
			const char *end = text__after(dot, suffixes[i]);

			if (end && is_tail_with(end, modifiers))
				return end;
		}
	}
	return NULL;
}

/*
 * Returns whether @text can follow a PMU's name. The path a/b/name,2.o looks like an event of the
 * PMU "a" with the modifiers "name". So if @text could be a path, only real modifiers are accepted.
 */
static bool is_pmu_tail(const char *text)
{
	return skip_terms(text) &&
	       is_tail_with(text, find_path_end(text, LETTERS) ? MODIFIERS : LETTERS);
}

static int parse_modifier(struct event_modifiers *mods, char letter, struct error *err)
{
	if (letter == 'u') {
		mods->user = true;
	} else if (letter == 'k') {
		mods->kernel = true;
	} else if (letter == 'h') {
		mods->hypervisor = true;
	} else if (letter == 'p' && mods->precise < 3) {
		mods->precise++;
	} else {
		error__set(err, EINVAL, "cannot use the modifier '%c'", letter);
		return error__hint(err, "the modifiers are u, k, h, and p up to three times");
	}
	return 0;
}

static int parse_tail(struct event_spec *spec, const char **text, struct error *err)
{
	const char *p = *text, *rest = skip_terms(p);
	int ret = 0;

	if (rest) {
		ret = terms__parse(&spec->terms, p + 1, rest - p - 2, err);
		p = rest;
	}
	for (p += *p == ':'; !ret && !at_event_end(p); p++)
		ret = parse_modifier(&spec->modifiers, *p, err);
	*text = p;
	return ret;
}

static bool take_number(const char **text, u64 *value)
{
	char *word = take_span(text, WORD_CHARS);
	bool ok = word && text__to_u64(word, value);

	free(word);
	return ok;
}

static int parse_breakpoint(struct event_spec *spec, const char **text, struct error *err)
{
	typeof(spec->breakpoint) *bp = &spec->breakpoint;
	const char *p = *text + strlen("mem:");
	bool ok = take_number(&p, &bp->addr);

	if (ok && p[0] == '/' && strspn(p + 1, DIGITS)) {
		p++;
		ok = take_number(&p, &bp->len) && bp->len && bp->len <= 8 &&
		     !(bp->len & (bp->len - 1));
	}
	if (ok && p[0] == ':' && strspn(p + 1, "rwx")) {
		for (p++; strspn(p, "rwx"); p++)
			bp->access |= *p == 'r' ? HW_BREAKPOINT_R :
				      *p == 'w' ? HW_BREAKPOINT_W :
						  HW_BREAKPOINT_X;
	}
	if (!ok || !is_tail(p)) {
		error__set(err, EINVAL, "not a breakpoint");
		return error__hint(err,
				   "write mem:ADDRESS[/1|2|4|8][:rwx], as in mem:0x404028/4:w");
	}
	bp->access = bp->access ?: HW_BREAKPOINT_RW;
	bp->len = bp->len ?: bp->access == HW_BREAKPOINT_X ? sizeof(long) : HW_BREAKPOINT_LEN_4;
	spec->kind = EVENT_BREAKPOINT;
	*text = p;
	return 0;
}

/* Parses a counter, tracepoint or PMU name. Returns 1 if found, 0 if not, or a negative errno. */
static int parse_named(struct event_spec *spec, const char **text, struct error *err)
{
	size_t len = words__tracepoint_length(*text);
	const char *p = *text;
	char *name = take_span(&p, WORD_CHARS "-");

	if (name && event_name__lookup(name, &spec->type, &spec->config) &&
	    (skip_terms(p) ? is_pmu_tail(p) : is_tail(p))) {
		spec->kind = EVENT_COUNTER;
	} else if (name && *name && is_pmu_tail(p)) {
		spec->kind = EVENT_PMU;
	} else if (len && is_tail(*text + len)) {
		free(name);
		name = strndup(*text, len);
		p = *text + len;
		spec->kind = EVENT_TRACEPOINT;
	} else if (name) {
		free(name);
		return 0;
	}
	spec->name = name;
	*text = p;
	return name ? 1 : error__nomem(err);
}

static int parse_object(struct event_spec *spec, const char **text, struct error *err)
{
	const char *end = find_path_end(*text, MODIFIERS) ?: find_path_end(*text, LETTERS);

	if (text__after(*text, STDIN_PATH) && is_tail_with(*text + 1, MODIFIERS))
		end = *text + 1;
	if (!end && **text == '{') {
		error__set(err, EINVAL, "event groups are not supported");
		return error__hint(err, "leave out the braces");
	}
	if (!end) {
		error__set(err, EINVAL, "unknown event \"%.*s\"", (int)strcspn(*text, ","), *text);
		return error__hint(
			err,
			"give a BPF object (FILE.o or FILE.o/TERMS/), a probe such as uprobe/FILE:FUNC, SYS:EVENT, PMU/TERMS/, mem:ADDRESS, or a counter such as cpu-clock");
	}
	spec->kind = EVENT_OBJECT;
	spec->name = strndup(*text, end - *text);
	*text = end;
	return spec->name ? 0 : error__nomem(err);
}

/*
 * Returns the length of the section name at the start of @text, or 0 if @text is something else. It
 * could be a PMU event, since the kernel has PMUs called kprobe and tracepoint. It could also be an
 * object's path, which may look like anything.
 */
static size_t probe_length(const char *text)
{
	const char *name_end = text + strspn(text, WORD_CHARS),
		   *path_end = find_path_end(text, MODIFIERS);
	const size_t len = section_event__length(text);
	char *path;
	bool is_path;

	if (!len || (skip_terms(name_end) && is_tail_with(name_end, MODIFIERS)))
		return 0;
	path = path_end ? strndup(text, path_end - text) : NULL;
	is_path = path && (!access(path, F_OK) || !strpbrk(path, ":@,;" SPACES));
	free(path);
	return is_path ? 0 : len;
}

/* Parses a section name as an event. A tracepoint needs no program, so it becomes a plain event. */
static int parse_probe(struct event_spec *spec, const char **text, size_t len, struct error *err)
{
	static const char every_hit[] = "period=1";
	struct section_spec section = {};
	int ret;

	spec->kind = EVENT_PROBE;
	spec->name = section_event__respell(*text, len);
	*text += len;
	/* Accept $retval, since --slower-than may follow. The plan parses the name again later. */
	ret = spec->name ? section_event__parse(&section, spec->name, TIMING_TO_RETURN, err) :
			   error__nomem(err);
	if (!ret && section.kind == SECTION_TRACEPOINT) {
		free(spec->name);
		spec->kind = EVENT_TRACEPOINT;
		spec->name = strdup(section.name);
		ret = spec->name ? 0 : error__nomem(err);
	}
	section_spec__exit(&section);
	return ret ?: terms__parse(&spec->terms, every_hit, strlen(every_hit), err);
}

static int parse_event(struct event_spec *spec, const char **text, struct error *err)
{
	const char *start = *text;
	const size_t probe = probe_length(start);
	int ret;

	if (text__after(start, "mem:"))
		ret = parse_breakpoint(spec, text, err);
	else if (probe)
		ret = parse_probe(spec, text, probe, err);
	else
		ret = parse_named(spec, text, err) ?: parse_object(spec, text, err);
	if (ret >= 0)
		ret = parse_tail(spec, text, err);
	if (!ret && spec->kind == EVENT_OBJECT)
		ret = map_terms__take(&spec->map_terms, &spec->terms, err);
	if (ret)
		return ret;
	spec->text = strndup(start, *text - start);
	return spec->text ? 0 : error__nomem(err);
}

int event_specs__parse(event_specs_t *specs, const char *text, struct error *err)
{
	const char *p = text + strspn(text, SPACES ",");
	const size_t first = specs->nr;

	if (!*p)
		return error__set(err, EINVAL, "no event given");
	for (; *p; p += strspn(p, SPACES ",")) {
		struct event_spec *spec = vec__push(specs);

		if (!spec)
			return error__nomem(err);
		if (parse_event(spec, &p, err))
			return strstr(err->message, text) ? error__code(err) :
							    error__prefix(err, "%s", text);
		spec->joined = specs->nr > first + 1;
	}
	return 0;
}

/* Returns the events of the last -e. They are still owned by @specs. */
static event_specs_t last_list(const event_specs_t *specs)
{
	size_t first = specs->nr;

	while (first && specs->items[--first].joined)
		;
	return (event_specs_t){ .items = first ? &specs->items[first] : specs->items,
				.nr = specs->nr - first };
}

int event_specs__add_filter(event_specs_t *specs, const char *filter, struct error *err)
{
	const event_specs_t list = last_list(specs);
	bool any = false;

	vec__for_each(spec, &list) {
		char *both;

		if (spec->kind != EVENT_TRACEPOINT && !event_spec__has_programs(spec))
			continue;
		both = spec->filter ? text__printf("(%s) && (%s)", spec->filter, filter) :
				      strdup(filter);
		if (!both)
			return error__nomem(err);
		free(spec->filter);
		spec->filter = both;
		any = true;
	}
	return any ? 0 :
		     error__set(
			     err, EINVAL,
			     "must follow the -e of a tracepoint or a BPF object, or of a probe");
}

/* Returns the last event if it is a BPF object. Otherwise sets @err and returns NULL. */
static struct event_spec *last_object(event_specs_t *specs, struct error *err)
{
	if (specs->nr && specs->items[specs->nr - 1].kind == EVENT_OBJECT)
		return &specs->items[specs->nr - 1];
	error__set(err, EINVAL, "must follow the -e of a BPF object");
	return NULL;
}

int event_specs__set_target_only(event_specs_t *specs, struct error *err)
{
	const event_specs_t list = last_list(specs);

	if (!last_object(specs, err))
		return error__code(err);
	vec__for_each(spec, &list)
		spec->target_only = spec->kind == EVENT_OBJECT;
	return 0;
}

int event_specs__add_edit(event_specs_t *specs, enum object_edit edit, const char *text,
			  struct error *err)
{
	static const char *const forms[NR_OBJECT_EDITS] = { [EDIT_SET] = "NAME=VALUE",
							    [EDIT_ATTACH] = "PROGRAM=TARGET",
							    [EDIT_MAP_SIZE] = "NAME=ENTRIES" };
	struct event_spec *last = last_object(specs, err);
	const char *value = strchr(text, '=');
	struct term *term;

	if (!last)
		return error__code(err);
	if (edit == EDIT_SKIP) {
		if (value || !text[strspn(text, SPACES ",")])
			return error__set(err, EINVAL, "\"%s\" is not the name of a program", text);
		return terms__parse(&last->edits[edit], text, strlen(text), err);
	}
	if (!value || value == text + strspn(text, SPACES))
		return error__set(err, EINVAL, "\"%s\" is not %s", text, forms[edit]);
	term = vec__push(&last->edits[edit]);
	if (!term)
		return error__nomem(err);
	/* Trim only the key: the value may be a string, whose spaces matter. */
	text += strspn(text, SPACES);
	*term = (struct term){ strndup(text, value - text), strdup(value + 1) };
	if (!term->key || !term->value)
		return error__nomem(err);
	text__trim(term->key);
	return 0;
}

/* Marks each probe of the last -e as timed. It is an error if there is none. */
static int start_timing(event_specs_t *specs, struct error *err)
{
	const event_specs_t list = last_list(specs);
	bool any = false;

	vec__for_each(spec, &list) {
		if (spec->kind != EVENT_PROBE)
			continue;
		spec->timing = spec->timing ?: TIMING_TO_RETURN;
		if (!section_event__make_timeable(&spec->name))
			return error__nomem(err);
		any = true;
	}
	if (any)
		return 0;
	error__set(err, EINVAL, "must follow the -e of a function or a marker");
	return error__hint(err, "as in -e uprobe/FILE:FUNC, or -e kprobe/FUNC");
}

int event_specs__set_min_duration(event_specs_t *specs, const char *time, struct error *err)
{
	const event_specs_t list = last_list(specs);
	u64 duration;

	if (start_timing(specs, err))
		return error__code(err);
	if (!text__to_duration(time, &duration)) {
		error__set(err, EINVAL, "\"%s\" is not a time", time);
		return error__hint(err, "give a number with ns, us, ms or s, or 0 for every call");
	}
	vec__for_each(spec, &list) {
		if (spec->timing)
			spec->min_duration = duration;
	}
	return 0;
}

int event_specs__set_until(event_specs_t *specs, const char *point, struct error *err)
{
	const event_specs_t list = last_list(specs);

	if (start_timing(specs, err))
		return error__code(err);
	vec__for_each(spec, &list) {
		if (!spec->timing)
			continue;
		spec->timing = TIMING_UNTIL;
		free(spec->until);
		spec->until = section_event__beside(spec->name, point + strspn(point, SPACES), err);
		if (!spec->until)
			return error__code(err);
	}
	return 0;
}

void event_specs__exit(event_specs_t *specs)
{
	vec__for_each(spec, specs) {
		free(spec->text);
		free(spec->name);
		free(spec->filter);
		free(spec->until);
		terms__exit(&spec->terms);
		map_terms__exit(&spec->map_terms);
		for (int i = 0; i < NR_OBJECT_EDITS; i++)
			terms__exit(&spec->edits[i]);
	}
	vec__exit(specs);
}
