// SPDX-License-Identifier: GPL-2.0-only
#include "util/print/script-fields.h"

#include <string.h>

#include "util/base/buf.h"
#include "util/base/text.h"

static const struct field_name {
	const char *name;
	u32 field;
	u64 needs; /* the bit that the event's sample_type must have */
} names[] = {
	{ "comm", FIELD_COMM, 0 },
	{ "pid", FIELD_PID, PERF_SAMPLE_TID },
	{ "tid", FIELD_TID, PERF_SAMPLE_TID },
	{ "cpu", FIELD_CPU, PERF_SAMPLE_CPU },
	{ "misc", FIELD_MISC, 0 },
	{ "time", FIELD_TIME, PERF_SAMPLE_TIME },
	{ "period", FIELD_PERIOD, 0 },
	{ "event", FIELD_EVENT, 0 },
	{ "trace", FIELD_TRACE, 0 },
	{ "addr", FIELD_ADDR, PERF_SAMPLE_ADDR },
	{ "ip", FIELD_IP, PERF_SAMPLE_IP },
	{ "sym", FIELD_SYM, 0 },
	{ "symoff", FIELD_SYMOFF, 0 },
	{ "dso", FIELD_DSO, 0 },
	{ "srcline", FIELD_SRCLINE, 0 },
	{ "bpf-output", FIELD_BPF_OUTPUT, 0 },
};

static const char *const type_prefixes[PERF_TYPE_MAX] = {
	[PERF_TYPE_HARDWARE] = "hw:",	   [PERF_TYPE_SOFTWARE] = "sw:",
	[PERF_TYPE_TRACEPOINT] = "trace:", [PERF_TYPE_RAW] = "raw:",
	[PERF_TYPE_BREAKPOINT] = "break:",
};

static int find_field(const char *name, size_t len, u32 *field, struct error *err)
{
	struct buf known = {};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		*field = names[i].field;
		if (strlen(names[i].name) == len && memcmp(names[i].name, name, len) == 0)
			return 0;
	}
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		buf__add_item(&known, names[i].name);
	error__set(err, EINVAL, "'%.*s' is not a field that can be shown", (int)len, name);
	error__hint(err, "the fields are %s; trace has all of an event's own", buf__text(&known));
	buf__exit(&known);
	return error__code(err);
}

static int parse_list(const char *text, struct field_choice *choice, struct error *err)
{
	bool edits = false;

	for (size_t len; *(text += strspn(text, ", ")); text += len) {
		bool has_sign = *text == '+' || *text == '-';
		u32 field;

		len = strcspn(text, ", ");
		if (find_field(text + has_sign, len - has_sign, &field, err))
			return error__code(err);
		*(*text == '-' ? &choice->removed : &choice->added) |= field;
		edits |= has_sign;
		choice->replaces |= !has_sign;
	}
	if (edits && choice->replaces)
		return error__set(err, EINVAL, "give either a list of fields, or each with + or -");
	choice->replaces = !edits;
	return 0;
}

int script_fields__parse(struct script_fields *fields, const char *text, struct error *err)
{
	size_t first = 0, last = PERF_TYPE_MAX;
	struct field_choice new = {};
	const char *list = text;

	for (size_t i = 0; i < ARRAY_SIZE(type_prefixes); i++) {
		if (type_prefixes[i] && text__after(text, type_prefixes[i])) {
			list = text + strlen(type_prefixes[i]);
			first = last = i;
		}
	}
	if (parse_list(list, &new, err))
		return error__code(err);
	if (list == text && !new.added && !new.removed)
		return error__set(err, EINVAL, "no field is given");
	for (size_t i = first; i <= last; i++) {
		struct field_choice *choice = &fields->by_type[i];

		if (new.replaces)
			*choice = new;
		choice->added = (choice->added | new.added) & ~new.removed;
		choice->removed = (choice->removed & ~new.added) | new.removed;
	}
	return 0;
}

u32 script_fields__defaults(const struct data_event *event, bool tracepoint_callchains)
{
	u32 common = FIELD_COMM | FIELD_TID | FIELD_CPU | FIELD_TIME | FIELD_EVENT;

	if (event->attr.type == PERF_TYPE_TRACEPOINT)
		return common | FIELD_TRACE | (tracepoint_callchains ? FIELDS_OF_PLACE : 0);
	return common | FIELD_PERIOD | FIELDS_OF_PLACE | FIELD_BPF_OUTPUT |
	       (event->attr.type == PERF_TYPE_RAW ? FIELD_ADDR : 0);
}

int script_fields__apply(const struct script_fields *fields, const struct data_event *event,
			 u32 *chosen, struct error *err)
{
	const struct field_choice *choice =
		&fields->by_type[min_t(u32, event->attr.type, PERF_TYPE_MAX)];

	*chosen = ((choice->replaces ? 0 : *chosen) | choice->added) & ~choice->removed;
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!names[i].needs || data_event__has(event, names[i].needs))
			continue;
		if ((choice->added & names[i].field) &&
		    !data_event__is_software(event, PERF_COUNT_SW_DUMMY))
			return error__set(err, EINVAL, "--fields: the samples of %s have no %s",
					  event->name, names[i].name);
		*chosen &= ~names[i].field;
	}
	if (!data_event__is_software(event, PERF_COUNT_SW_BPF_OUTPUT))
		*chosen &= ~FIELD_BPF_OUTPUT;
	return 0;
}
