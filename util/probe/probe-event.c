// SPDX-License-Identifier: GPL-2.0-only
#include "util/probe/probe-event.h"

#include <stdio.h>
#include <string.h>

#include "util/base/log.h"
#include "util/spec/words.h"
#include "util/sys/privilege.h"
#include "util/sys/tracing.h"

const struct probe_ops *probe_ops__of(const struct section_spec *spec)
{
	static const struct probe_ops *const kinds[] = {
		[SECTION_KPROBE] = &kprobe_ops,
		[SECTION_UPROBE] = &uprobe_ops,
		[SECTION_TRACEPOINT] = &tracepoint_ops,
		[SECTION_USDT] = &usdt_ops,
	};

	return kinds[spec->kind];
}

int probe_trace_event__define(const struct probe_trace_event *tev,
			      const struct probe_trace_point *site, struct buf *line,
			      struct error *err)
{
	int ret;

	for (size_t i = 0; i < tev->args.nr; i++) {
		if (probe_fetch__print(&site->fetches[i], &tev->args.items[i], site->offset, line,
				       err))
			return error__code(err);
	}
	pr_verbose("%s:%s at %s: %s", tev->group, tev->event, site->label, buf__text(line));
	ret = line->failed ? -ENOMEM : tracing__append(tev->ops->events_file, line->data);
	if (!ret)
		return 0;
	error__sys(err, -ret, "cannot create a %s at %s", tev->ops->name, site->label);
	return privilege__explain(err, PRIVILEGE_TRACEFS);
}

int probe_trace_event__add_fields(struct probe_trace_event *tev,
				  const struct probe_trace_arg *fields, size_t nr)
{
	for (size_t i = 0; i < nr; i++) {
		tev->has_strings |= fields[i].string;
		tev->converts |= probe_trace_arg__is_converted(&fields[i]);
		if (vec__append(&tev->args, fields[i]))
			return -ENOMEM;
	}
	return 0;
}

bool probe_trace_event__has_fields(const struct probe_trace_event *tev,
				   const struct probe_trace_arg *fields, size_t nr)
{
	for (size_t i = 0; tev->args.nr == nr && i < nr; i++) {
		const struct probe_trace_arg *a = &tev->args.items[i], *b = &fields[i];

		if (strcmp(a->name, b->name) != 0 || strcmp(a->type, b->type) != 0 ||
		    a->is_signed != b->is_signed || a->bit_size != b->bit_size ||
		    a->form != b->form)
			return false;
	}
	return tev->args.nr == nr;
}

void probe_trace_point__exit(struct probe_trace_point *site)
{
	free(site->where);
	free(site->label);
	free(site->fetches);
	free(site->operands);
}

/* Replaces the last occurrence of @old in @text that ends a word with @new. */
static void replace_last(struct buf *text, const char *old, const char *new)
{
	const char *found = NULL;
	struct buf result = {};

	for (const char *at = buf__text(text); (at = strstr(at, old)); at++) {
		if (!strspn(at + strlen(old), WORD_CHARS))
			found = at;
	}
	if (!found)
		return;
	buf__printf(&result, "%.*s%s%s", (int)(found - text->data), text->data, new,
		    found + strlen(old));
	buf__exit(text);
	*text = result;
}

/*
 * Edits the print fmt in @format so that @arg is printed with its sign. Readers do not sign-extend
 * a field that is narrower than an int, and the kernel does not sign-extend a bit field. Without
 * this, an s16 of -7 would be printed as 65529.
 */
static void print_with_sign(struct buf *format, const struct probe_trace_arg *arg)
{
	char old[64], new[192];

	if (arg->bit_size && arg->is_signed) {
		snprintf(old, sizeof(old), "REC->%s", arg->name);
		snprintf(new, sizeof(new), "REC->%1$s & %2$llu ? REC->%1$s - %3$llu : REC->%1$s",
			 arg->name, 1ULL << (arg->bit_size - 1), 2ULL << (arg->bit_size - 1));
		replace_last(format, old, new);
		snprintf(old, sizeof(old), " %s=%%%su", arg->name, arg->size == 8 ? "L" : "");
		snprintf(new, sizeof(new), " %s=%%%sd", arg->name, arg->size == 8 ? "L" : "");
		replace_last(format, old, new);
	} else if (*arg->type == 's' && arg->size < sizeof(int)) {
		snprintf(old, sizeof(old), " %s=%%d", arg->name);
		snprintf(new, sizeof(new), " %s=%%%sd", arg->name, arg->size == 1 ? "hh" : "h");
		replace_last(format, old, new);
	}
}

int probe_trace_event__describe(struct probe_trace_event *tev, struct error *err)
{
	const struct readable_args args = probe_trace_event__readable_args(tev);
	struct buf text = {};
	int ret = tracing__read_event_file(&text, tev->tracefs_group, tev->tracefs_event, "format");
	/* The first line of a format file has the event's name, and the second has its ID. */
	const char *rest = strchrnul(buf__text(&text), '\n');

	if (!ret && sscanf(rest, " ID: %" SCNu64, &tev->id) != 1)
		ret = -EINVAL;
	buf__printf(&tev->format, "name: %s%s", tev->event, rest);
	buf__exit(&text);
	vec__for_each(arg, &tev->args) {
		/* A kernel function returns a negative errno, or else a result such as a count. */
		if (arg->form == FORM_ERRNO && (tev->retprobe || arg->at_end) &&
		    !tev->ops->user_memory)
			arg->form = FORM_RESULT;
	}
	if (readable__has_format(&args))
		readable__describe(&args, &tev->format);
	vec__for_each(arg, &tev->args) {
		if (!arg->form && !arg->hidden)
			print_with_sign(&tev->format, arg);
	}
	if (!ret)
		return tev->format.failed ? error__nomem(err) : 0;
	error__sys(err, -ret, "cannot read the format of %s:%s", tev->group, tev->event);
	return privilege__explain(err, PRIVILEGE_TRACEFS);
}

void probe_trace_event__delete(struct probe_trace_event *tev)
{
	if (!tev)
		return;
	vec__for_each(site, &tev->sites)
		probe_trace_point__exit(site);
	vec__exit(&tev->args);
	vec__exit(&tev->sites);
	buf__exit(&tev->format);
	free(tev->group);
	free(tev->event);
	free(tev->tracefs_group);
	free(tev->tracefs_event);
	free(tev);
}
