// SPDX-License-Identifier: GPL-2.0-only
#include "util/spec/section-event.h"

#include "util/base/text.h"
#include "util/spec/name-syntax.h"
#include "util/spec/section-target.h"
#include "util/spec/section.h"
#include "util/spec/words.h"

#define RETURN_SUFFIX "__return"

/* bpftrace's names for probe kinds, where they differ from libbpf's. */
static const struct {
	const char *theirs, *ours;
} aliases[] = {
	{ "k", "kprobe" },     { "kr", "kretprobe" },
	{ "u", "uprobe" },     { "ur", "uretprobe" },
	{ "U", "usdt" },       { "t", "tp" },
	{ "rt", "raw_tp" },    { "rawtracepoint", "raw_tp" },
	{ "kfunc", "fentry" }, { "kretfunc", "fexit" },
	{ "f", "fentry" },     { "fr", "fexit" },
};

/*
 * Returns libbpf's name for the probe kind that @text starts with, or NULL. Sets *@target to the
 * text after the kind and its separator.
 */
static const char *take_kind(const char *text, const char **target)
{
	const size_t len = strspn(text, WORD_CHARS ".");
	const char *word = strndupa(text, min(len, (size_t)PROBE_NAME_MAX));
	struct section_spec spec = {};

	if (text[len] != '/' && text[len] != ':')
		return NULL;
	*target = text + len + 1;
	for (size_t i = 0; text[len] == ':' && i < ARRAY_SIZE(aliases); i++) {
		if (strcmp(word, aliases[i].theirs) == 0)
			return aliases[i].ours;
	}
	section_spec__take_prefix(&spec, word);
	return spec.prefix;
}

static bool starts_with_setting(const char *text)
{
	const char *name = text__after(text, PERF_BPF_PROBE_GROUP ":") ?: text;
	const size_t len = strspn(name, WORD_CHARS);

	return len && name[len + strspn(name + len, SPACES)] == '=';
}

static bool starts_terms(const char *slash)
{
	const char *end = strchr(slash + 1, '/');

	if (!end)
		return false;
	end += 1 + strspn(end + 1, SPACES);
	return !*end || *end == ',';
}

size_t section_event__length(const char *events)
{
	const char *at = events, *kind = take_kind(events, &at);

	if (!kind && !starts_with_setting(events))
		return 0;
	/* Skip the file name, which may contain any character. */
	if (kind ? *kind == 'u' : !!text__after(events, "exec"))
		at = strchr(at, kind ? ':' : ';') ?: at;
	while (*(at = name_syntax__find((char *)at, ",/")) == '/' && !starts_terms(at))
		at++;
	return at - events;
}

char *section_event__respell(const char *text, size_t len)
{
	const char *target = text, *kind = take_kind(text, &target);
	char *ours, *quote, *end;

	if (!kind)
		target = text;
	ours = text__printf("%s%s%.*s", kind ?: "", kind ? "/" : "", (int)(text + len - target),
			    target);
	/* Remove the quotes that bpftrace requires around names such as Go's. */
	quote = ours && kind ? strstr(ours, ":\"") : NULL;
	end = quote ? strchr(quote + 2, '"') : NULL;
	if (end) {
		memmove(end, end + 1, strlen(end));
		memmove(quote + 1, quote + 2, strlen(quote + 1));
	}
	return ours ? text__trim(ours) : NULL;
}

char *section_event__name(const char *function, bool retprobe)
{
	char name[PROBE_NAME_MAX - sizeof(RETURN_SUFFIX)];
	size_t len = 0;

	/* Each run of non-word characters becomes one underscore, or is dropped at either end. */
	for (const char *at = function; *at && len < sizeof(name) - 1; at++) {
		if (strchr(WORD_CHARS, *at))
			name[len++] = *at;
		else if (len && name[len - 1] != '_')
			name[len++] = '_';
	}
	if (*function && !strchr(WORD_CHARS, function[strlen(function) - 1]))
		while (len && name[len - 1] == '_')
			len--;
	name[len] = '\0';
	return text__printf("%s%s%s",
			    !len		 ? "all" :
			    strspn(name, DIGITS) ? "at_" :
						   "",
			    name, retprobe ? RETURN_SUFFIX : "");
}

static int name_after_target(struct section_spec *spec, struct error *err)
{
	const char *function = spec->point.function ?: spec->point.text ?: spec->target;
	char *name = section_event__name(function, spec->point.retprobe ||
							   text__after(spec->prefix, "fexit"));

	spec->name = name ? arena__strdup(&spec->strings, name) : NULL;
	free(name);
	return spec->name ? 0 : error__nomem(err);
}

int section_event__parse(struct section_spec *spec, const char *text, enum probe_timing timing,
			 struct error *err)
{
	*spec = (struct section_spec){ .name = "event",
				       .point = { .one_line = true, .timing = timing } };
	if (text__ends_with(text, "}") && strstr(text, " {")) {
		error__set(err, EINVAL, "a probe takes no block of actions");
		return error__hint(
			err,
			"leave it out: trace prints each hit with its ARGs, and stat counts the hits");
	}
	if (section_spec__read(spec, text, NULL, err))
		return error__code(err);
	if (spec->kind == SECTION_SAMPLED)
		return error__set(err, EINVAL,
				  "a sampled event needs no section: give its name alone");
	if (spec->unattached || spec->kind == SECTION_FOREIGN)
		return error__set(err, EINVAL, "it does not say what to probe");
	return spec->prefix && spec->kind != SECTION_TRACEPOINT ? name_after_target(spec, err) : 0;
}

bool section_event__make_timeable(char **text)
{
	static const struct {
		const char *asked, *plain, *args;
	} kinds[] = {
		{ "fentry/", "kprobe/", " $params" },
		{ "fexit/", "kprobe/", " $params" },
		{ "kprobe.multi/", "kprobe/", "" },
		{ "uprobe.multi/", "uprobe/", "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		const char *target = text__after(*text, kinds[i].asked);
		char *plain =
			target ? text__printf("%s%s%s", kinds[i].plain, target, kinds[i].args) :
				 NULL;

		if (plain) {
			free(*text);
			*text = plain;
		}
		if (target)
			return plain;
	}
	return true;
}

static char *in_same_file(const struct section_spec *start, const char *point)
{
	if (start->kind == SECTION_USDT)
		return text__printf("usdt/%s:%s%s%s", start->exec,
				    strchr(point, ':') ? "" : start->provider,
				    strchr(point, ':') ? "" : ":", point);
	if (start->exec)
		return text__printf("uprobe/%s:%s", start->exec, point);
	return text__printf("kprobe/%s", point);
}

char *section_event__beside(const char *section, const char *point, struct error *err)
{
	const size_t len = strlen(point), tracepoint = words__tracepoint_length(point);
	struct section_spec start, end = {};
	char *text = NULL;
	int ret = section_event__parse(&start, section, TIMING_TO_RETURN, err);

	/* Text that looks like SYS:EVENT could also be PROVIDER:NAME or FUNC:LINE. */
	if (section_event__length(point) ||
	    (tracepoint && tracepoint == len && start.kind != SECTION_USDT &&
	     !strspn(strchr(point, ':') + 1, DIGITS)))
		text = section_event__respell(point, len);
	else if (!ret)
		text = in_same_file(&start, point);
	ret = ret ?: text ? section_event__parse(&end, text, TIMING_NONE, err) : error__nomem(err);
	if (!ret && end.point.args.nr)
		ret = error__set(err, EINVAL, "it takes no ARGs; a span has those of its start");
	section_spec__exit(&start);
	section_spec__exit(&end);
	if (ret)
		free(text);
	return ret ? NULL : text;
}
