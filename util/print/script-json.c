// SPDX-License-Identifier: GPL-2.0-only
/* script --json: one JSON object per line. */
#include "util/print/json.h"
#include "util/print/script-format.h"

static inline void add_key(struct buf *out, const char *key)
{
	put__text(out, "\"");
	put__text(out, key);
	put__text(out, "\":");
}

static void add_string(struct buf *out, const char *key, const char *text)
{
	add_key(out, key);
	if (text)
		escape__json(out, text, strlen(text));
	put__text(out, text ? "," : "null,");
}

static void add_integer(struct buf *out, u64 value, bool is_signed)
{
	if (is_signed)
		put__signed(out, value, 0, ' ');
	else
		put__unsigned(out, value, 0, ' ');
	put__text(out, ",");
}

static void add_number(struct buf *out, const char *key, u64 value, bool is_signed)
{
	add_key(out, key);
	add_integer(out, value, is_signed);
}

/* An address is written as a string, since most JSON readers would round it as a number. */
static void add_address(struct buf *out, u64 value)
{
	put__text(out, "\"0x");
	put__hex(out, value, 0, ' ');
	put__text(out, "\",");
}

static void add_bytes(struct buf *out, const u8 *data, size_t len)
{
	put__text(out, "\"");
	for (size_t i = 0; i < len; i++)
		put__hex(out, data[i], 2, '0');
	put__text(out, "\",");
}

static void add_name(const struct data_event *event, size_t longest __maybe_unused, struct buf *out)
{
	add_string(out, "event", event->name);
}

static void add_head(const struct script *script, const struct script_event *event, struct buf *out)
{
	const struct sample *sample = &script->analysis->sample;

	put__text(out, "{");
	if (event->fields & FIELD_EVENT)
		buf__add(out, event->name.data, event->name.len);
	if (event->fields & FIELD_COMM)
		add_string(out, "comm", script->analysis->thread->comm);
	if (event->fields & FIELD_PID)
		add_number(out, "pid", sample->pid, true);
	if (event->fields & FIELD_TID)
		add_number(out, "tid", sample->tid, true);
	if (event->fields & FIELD_CPU)
		add_number(out, "cpu", sample->cpu, true);
}

static void add_names(const struct script *script, u32 fields, struct frame *frame)
{
	const struct function *function = frame->function;
	struct buf *out = script->out;

	if (fields & FIELD_SYM)
		add_string(out, "sym", function->name);
	if ((fields & FIELD_SYMOFF) && function->name)
		add_number(out, "symoff", frame->offset, false);
	if (fields & FIELD_DSO)
		add_string(out, "dso", function->dso ? function->dso->path : NULL);
	if (fields & FIELD_SRCLINE)
		add_string(out, "srcline", script__srcline(script, frame));
	if (function->inlined)
		put__text(out, "\"inlined\":true,");
}

static void add_frame(const struct script *script, u32 fields, struct frame *frame)
{
	put__text(script->out, "{\"ip\":");
	add_address(script->out, script__frame_address(frame));
	add_names(script, fields, frame);
	json__close(script->out, "},");
}

static void add_scalar(struct buf *out, const struct tep_format_field *field, const u8 *data,
		       size_t size)
{
	bool is_signed = field->flags & TEP_FIELD_IS_SIGNED;
	u64 value = payload__number(data, size, is_signed);

	if ((field->flags & TEP_FIELD_IS_POINTER) ||
	    strncmp(field->name, "__probe_", strlen("__probe_")) == 0)
		add_address(out, value);
	else if (strcmp(field->type, "bool") == 0 || strcmp(field->type, "_Bool") == 0)
		put__text(out, value ? "true," : "false,");
	else
		add_integer(out, value, is_signed);
}

/* Appends a field as a symbol or an error name. Returns false if it is not shown that way. */
static bool add_named(struct analysis *analysis, const struct tep_format_field *field,
		      const struct field_bytes *bytes, struct buf *out)
{
	const enum value_form form = field__form(field);
	const u64 value = form ? payload__number(bytes->data, bytes->len, form != FORM_SYMBOL) : 0;
	char error[FORM_TEXT_SIZE];
	struct buf name = {};

	if (form == FORM_SYMBOL)
		analysis__add_symbol(analysis, value, &name);
	else if (form && value_form__error_text(form, value, error))
		put__text(&name, error);
	else
		return false;
	escape__json(out, buf__text(&name), name.len);
	put__text(out, ",");
	out->failed |= name.failed;
	buf__exit(&name);
	return true;
}

static void add_field(struct buf *out, const struct tep_format_field *field,
		      const struct field_bytes *bytes)
{
	size_t size = field->elementsize;

	if (field__is_string(field)) {
		escape__json(out, (const char *)bytes->data, field_bytes__strlen(bytes));
		put__text(out, ",");
	} else if (field__is_number(field)) {
		add_scalar(out, field, bytes->data, bytes->len);
	} else if ((field->flags & TEP_FIELD_IS_ARRAY) && size && size <= sizeof(u64) &&
		   bytes->len % size == 0) {
		put__text(out, "[");
		for (size_t at = 0; at < bytes->len; at += size)
			add_scalar(out, field, bytes->data + at, size);
		json__close(out, "],");
	} else {
		add_bytes(out, bytes->data, bytes->len);
	}
}

void script_json__add_fields(struct buf *out, struct analysis *analysis, const char *const *taken)
{
	const struct sample *sample = &analysis->sample;
	struct field_bytes bytes;

	for (const struct tep_format_field *field = sample->event->format->format.fields;
	     field && payload__field(sample, field, &bytes); field = field->next) {
		if (taken && json__is_among(field->name, taken))
			buf__printf(out, "\"%s_\":", field->name);
		else
			json__add_name(out, field->name);
		if (!add_named(analysis, field, &bytes, out))
			add_field(out, field, &bytes);
	}
}

static void add_fields(struct buf *out, struct analysis *analysis)
{
	put__text(out, "\"fields\":{");
	script_json__add_fields(out, analysis, NULL);
	json__close(out, "},");
}

static void add_stack(struct script *script, const struct script_event *event,
		      const struct stack *stack)
{
	add_key(script->out, "ip");
	add_address(script->out, script->analysis->sample.ip);
	script__add_own_frame(script, event->fields, stack);
	if (!event->callchain)
		return;
	put__text(script->out, "\"callchain\":[");
	script__add_callchain(script, event->fields, stack);
	json__close(script->out, "],");
}

static void add_rest(struct script *script, const struct script_event *event)
{
	const struct sample *sample = &script->analysis->sample;
	struct buf *out = script->out;
	u32 fields = event->fields;

	if (fields & FIELD_MISC)
		add_number(out, "cpumode", sample->cpumode, false);
	if (fields & FIELD_TIME)
		add_number(out, "time_ns", sample->time, false);
	if (fields & FIELD_PERIOD)
		add_number(out, "period", sample->period, false);
	if ((fields & FIELD_TRACE) && analysis__has_fields(script->analysis))
		add_fields(out, script->analysis);
	if (fields & FIELD_BPF_OUTPUT) {
		add_key(out, "bpf_output");
		add_bytes(out, sample->raw, sample->raw_size);
	}
	if (fields & FIELD_ADDR) {
		add_key(out, "addr");
		add_address(out, sample->addr);
	}
	script__add_place(script, event);
	json__close(out, "}\n");
}

const struct script_format script_json = {
	.more_defaults = FIELD_PID | FIELD_PERIOD | FIELD_ADDR | FIELDS_OF_PLACE,
	.name = add_name,
	.head = add_head,
	.rest = add_rest,
	.place = add_stack,
	.own_frame = add_names,
	.frame = add_frame,
};
