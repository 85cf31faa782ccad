// SPDX-License-Identifier: GPL-2.0-only
#include "util/spec/section-target.h"

#include <fnmatch.h>
#include <stdio.h>

#include "util/base/buf.h"
#include "util/base/text.h"
#include "util/spec/name-syntax.h"
#include "util/spec/words.h"

static const struct {
	const char *prefix;
	enum section_kind kind;
	bool retprobe;
} tracing[] = {
	{ "kprobe", SECTION_KPROBE, false },
	{ "kretprobe", SECTION_KPROBE, true },
	{ "ksyscall", SECTION_KPROBE, false },
	{ "kretsyscall", SECTION_KPROBE, true },
	{ "uprobe", SECTION_UPROBE, false },
	{ "uprobe.s", SECTION_UPROBE, false },
	{ "uretprobe", SECTION_UPROBE, true },
	{ "uretprobe.s", SECTION_UPROBE, true },
	{ "tp", SECTION_TRACEPOINT, false },
	{ "tracepoint", SECTION_TRACEPOINT, false },
	{ "raw_tp", SECTION_RAW_TRACEPOINT, false },
	{ "raw_tracepoint", SECTION_RAW_TRACEPOINT, false },
	{ "tp_btf", SECTION_BTF, false },
	{ "fentry", SECTION_BTF, false },
	{ "fentry.s", SECTION_BTF, false },
	{ "fexit", SECTION_BTF, false },
	{ "fexit.s", SECTION_BTF, false },
	{ "usdt", SECTION_USDT, false },
	{ "usdt.s", SECTION_USDT, false },
	{ "kprobe.multi", SECTION_KPROBE_MULTI, false },
	{ "kretprobe.multi", SECTION_KPROBE_MULTI, true },
	{ "uprobe.multi", SECTION_UPROBE_MULTI, false },
	{ "uprobe.multi.s", SECTION_UPROBE_MULTI, false },
	{ "uretprobe.multi", SECTION_UPROBE_MULTI, true },
	{ "uretprobe.multi.s", SECTION_UPROBE_MULTI, true },
	{ "perf_event", SECTION_SAMPLED, false },
};

/*
 * Section kinds that are never loaded, as globs on the text before the slash. Older versions of
 * libbpf accepted any suffix, as in xdp_drop and socket1.
 */
static const struct {
	const char *patterns[24];
	const char *why;
} foreign[] = {
	{ { "action*",		"cgroup*",     "classifier*",
	    "flow_dissector*",	"fmod_ret*",   "freplace",
	    "lirc_mode2",	"lsm*",	       "lwt_*",
	    "netfilter",	"netkit",      "raw_tp.w",
	    "raw_tracepoint.w", "sk_*",	       "socket*",
	    "sockops*",		"struct_ops*", "tc",
	    "tc[x_]*",		"xdp*" },
	  "its kind can change what the machine does" },
	{ { "iter", "iter.s", "syscall" }, "its kind runs on no event" },
	{ { "kprobe.session", "uprobe.session*" }, "session probes are not supported" },
};

static const char *why_foreign(const char *section)
{
	size_t len = strcspn(section, ":/");
	char prefix[64];

	/* Names such as sock:inet_sock_set_state and xdp=do_xdp_generic are in perf's dialect. */
	if (strchr(section, '=') || section[len] == ':')
		return NULL;
	snprintf(prefix, sizeof(prefix), "%.*s", (int)len, section);
	for (size_t i = 0; i < ARRAY_SIZE(foreign); i++) {
		for (const char *const *pattern = foreign[i].patterns; *pattern; pattern++) {
			if (fnmatch(*pattern, prefix, 0) == 0)
				return foreign[i].why;
		}
	}
	return NULL;
}

bool section_spec__take_prefix(struct section_spec *spec, const char *section)
{
	for (size_t i = 0; i < ARRAY_SIZE(tracing); i++) {
		const char *rest = text__after(section, tracing[i].prefix);

		if (rest && (!*rest || *rest == '/')) {
			spec->kind = tracing[i].kind;
			spec->prefix = tracing[i].prefix;
			spec->point.retprobe = tracing[i].retprobe;
			spec->point.entry_only = true;
			spec->target = *rest && rest[1] ? rest + 1 : NULL;
			return true;
		}
	}
	spec->why_foreign = why_foreign(section);
	if (spec->why_foreign)
		spec->kind = SECTION_FOREIGN;
	return spec->why_foreign;
}

static int bad_target(const struct section_spec *spec, const char *form, struct error *err)
{
	return error__set(err, EINVAL, "the target \"%s\" is not %s", spec->target, form);
}

/* Returns whether @colon can end a FILE. The colons in a::b, f:12 and f[abi:cxx11] cannot. */
static bool ends_container(const char *text, const char *colon)
{
	return colon > text && colon[-1] != ':' && colon[1] != ':' &&
	       !(colon[1] && !colon[1 + strspn(colon + 1, DIGITS)]) &&
	       !(colon - text >= 4 && text__after(colon - 4, "[abi"));
}

/*
 * Removes a leading FILE: or MODULE: from *@text, and returns the name, or NULL if there is none. A
 * path may itself contain colons and spaces, and an ARG has a colon before its type.
 */
static const char *take_container(const struct section_spec *spec, char **text)
{
	char *start = *text, *colon = strchr(start, ':'), *next;
	const bool one_line = spec->point.one_line;

	while (colon && !ends_container(start, colon))
		colon = strchr(colon + 1, ':');
	if (!colon || (one_line && spec->kind == SECTION_KPROBE &&
		       strcspn(start, SPACES) < (size_t)(colon - start)))
		return NULL;
	while (memchr(start, '/', colon - start) &&
	       *(next = name_syntax__find(colon + 1, one_line ? ":%" SPACES : ":%")) == ':' &&
	       !strspn(next + 1, DIGITS) && ends_container(start, next))
		colon = next;
	*colon = '\0';
	*text = colon + 1;
	return start;
}

static int replace_point(struct section_spec *spec, char *place, struct error *err)
{
	const char *args = name_syntax__point_end(place);
	struct perf_probe_point old = spec->point;
	struct buf text = {};
	int ret;

	if (spec->prefix && text__ends_with(spec->prefix, "syscall"))
		buf__printf(&text, "sys_");
	buf__printf(&text, "%.*s", (int)(args - place), place);
	if (old.retprobe && !strstr(place, "%return"))
		buf__printf(&text, "%%return");
	buf__printf(&text, "%s", args);
	vec__for_each(arg, &old.args)
		buf__printf(&text, " %s", arg->text);
	spec->point = (struct perf_probe_point){ .inlines = old.inlines,
						 .force = old.force,
						 .entry_only = old.entry_only,
						 .one_line = old.one_line,
						 .timing = old.timing };
	ret = text.failed ? error__nomem(err) :
			    perf_probe_point__parse(&spec->point, text.data, err);
	if (!ret && !old.one_line && spec->point.args.nr != old.args.nr)
		ret = error__set(err, EINVAL, "the target \"%s\" has a space in its function",
				 spec->target);
	perf_probe_point__exit(&old);
	buf__exit(&text);
	return ret;
}

static int aim_probe(struct section_spec *spec, char *text, struct error *err)
{
	const char *container = take_container(spec, &text);

	/* kprobes and uprobes share a program type, so a path that is no module makes a uprobe. */
	if (spec->kind == SECTION_KPROBE && container && strpbrk(container, "/.") &&
	    !text__ends_with(container, ".ko"))
		spec->kind = SECTION_UPROBE;
	if (spec->kind == SECTION_KPROBE) {
		spec->module = container;
	} else {
		spec->module = NULL;
		spec->exec = container ?: spec->exec;
		if (!spec->exec || !*text)
			return bad_target(spec, "FILE:FUNCTION", err);
	}
	return replace_point(spec, text, err);
}

static int aim_tracepoint(struct section_spec *spec, char *text, struct error *err)
{
	char *slash = strchr(text, '/');

	if (slash)
		*slash = ':';
	spec->name = text;
	return text[words__tracepoint_length(text)] ? bad_target(spec, "SYS/EVENT", err) : 0;
}

static int aim_usdt(struct section_spec *spec, char *text, struct error *err)
{
	char *args = spec->point.one_line ? strpbrk(strchrnul(text, ':'), SPACES) : NULL, *colon;

	if (args)
		*args++ = '\0';
	colon = strrchr(text, ':');
	if (!colon || colon == text || !colon[1])
		return bad_target(spec, "FILE:PROVIDER:NAME", err);
	*colon = '\0';
	spec->marker = colon + 1;
	colon = strrchr(text, ':');
	if (colon ? colon == text || !colon[1] : !spec->point.one_line)
		return bad_target(spec, "FILE:PROVIDER:NAME", err);
	spec->provider = colon ? colon + 1 : "*";
	if (colon)
		*colon = '\0';
	spec->exec = text;
	return args ? perf_probe_point__parse_args(&spec->point, args, err) : 0;
}

/* Only kprobes, uprobes and USDT markers take ARGs. The other kinds have fixed fields. */
static int refuse_args(const struct section_spec *spec, struct error *err)
{
	if (!spec->point.one_line || spec->kind <= SECTION_UPROBE || spec->kind == SECTION_USDT ||
	    !(spec->kind == SECTION_UPROBE_MULTI ? spec->point.args.nr :
						   !!strpbrk(spec->target, SPACES)))
		return 0;
	error__set(err, EINVAL, "%s takes no ARGs", spec->prefix);
	return error__hint(err, "kprobes, uprobes and USDT markers do");
}

int section_spec__aim(struct section_spec *spec, struct error *err)
{
	char *text = arena__strdup(&spec->strings, spec->target);

	if (!text)
		return error__nomem(err);
	spec->target = arena__strdup(&spec->strings, text = text__trim(text));
	if (!spec->target)
		return error__nomem(err);
	if (!*text)
		return error__set(err, EINVAL, "the target is empty");
	switch (spec->kind) {
	case SECTION_KPROBE:
	case SECTION_UPROBE:
	case SECTION_UPROBE_MULTI:
		return aim_probe(spec, text, err) ?: refuse_args(spec, err);
	case SECTION_TRACEPOINT:
		return refuse_args(spec, err) ?: aim_tracepoint(spec, text, err);
	case SECTION_USDT:
		return aim_usdt(spec, text, err);
	case SECTION_FOREIGN:
		return error__set(err, EINVAL, "cannot be attached: %s", spec->why_foreign);
	default:
		return refuse_args(spec, err);
	}
}
